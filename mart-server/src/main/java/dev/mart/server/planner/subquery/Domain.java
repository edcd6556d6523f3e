package dev.mart.server.planner.subquery;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Frame;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Lateral;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Series;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Union;
import dev.mart.common.plan.Values;
import dev.mart.common.plan.Window;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Layout;
import dev.mart.engine.function.Functions;
import dev.mart.server.planner.algebra.Calls;
import dev.mart.server.planner.algebra.Nodes;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// Makes the distinct values that a subquery is run for. They come from a second run of the outer plan, which must
/// not miss a value that the first run has. So a step that may differ between runs, such as LIMIT, is replaced by one
/// that gives all the rows it might; further values do no harm.
final class Domain {
    /// A plan with the columns of another and, in all but the `unsteady` columns, at least its rows.
    ///
    /// @param widened whether it may have more rows, or other ones
    private record Superset(PlanNode node, BitSet unsteady, boolean widened) {
        boolean isExact() {
            return !widened && unsteady.isEmpty();
        }

        boolean isSteady(Expression expression) {
            return Functions.isDeterministic(expression)
                    && !Expressions.columnsOf(expression).intersects(unsteady);
        }

        boolean isSteady(List<Integer> columns) {
            return columns.stream().noneMatch(unsteady::get);
        }

        List<Expression> steadyConjuncts(Expression condition) {
            return Expressions.conjuncts(condition).stream()
                    .filter(this::isSteady)
                    .toList();
        }
    }

    private Domain() {}

    /// At least every combination of values that `arguments` have for the rows of `outer`, once each.
    static PlanNode of(PlanNode outer, List<Expression> arguments) {
        Superset superset = supersetOf(outer);
        if (!arguments.stream().allMatch(superset::isSteady)) {
            throw SqlError.unsupported(
                            "a subquery that is correlated in this way with a value that can differ between runs")
                    .hint("Store the outer query's rows in a table first.");
        }
        return Nodes.distinct(Nodes.project(superset.node(), arguments));
    }

    private static Superset supersetOf(PlanNode original) {
        List<Superset> inputs =
                original.inputs().stream().map(Domain::supersetOf).toList();
        PlanNode node =
                Nodes.withInputs(original, inputs.stream().map(Superset::node).toList());
        boolean widened = inputs.stream().anyMatch(Superset::widened);
        return switch (node) {
            case Sort _ -> inputs.getFirst();
            case Limit _ ->
                new Superset(inputs.getFirst().node(), inputs.getFirst().unsteady(), true);
            case Filter(var input, var condition) -> {
                Superset source = inputs.getFirst();
                yield new Superset(
                        Nodes.filter(input, source.steadyConjuncts(condition)),
                        source.unsteady(),
                        widened || !source.isSteady(condition));
            }
            case Project project ->
                marking(
                        node,
                        widened,
                        column -> !inputs.getFirst()
                                .isSteady(project.expressions().get(column)));
            case Aggregate(var _, var keys, var calls) -> {
                Superset source = inputs.getFirst();
                boolean regrouped = widened || !source.isSteady(keys);
                yield marking(
                        node,
                        regrouped,
                        column -> column < keys.size()
                                ? source.unsteady().get(keys.get(column))
                                : regrouped || !isSteady(calls.get(column - keys.size()), source));
            }
            case Window(var input, var _, var _, var calls) -> {
                Superset source = inputs.getFirst();
                int width = Nodes.width(input);
                yield marking(
                        node,
                        widened,
                        column -> column < width
                                ? source.unsteady().get(column)
                                : !source.isExact() || !isSteady(calls.get(column - width), source));
            }
            case Join join -> join(join, inputs.getFirst(), inputs.getLast());
            case Scan _, Values _, Union _, Series _, Expand _, Lateral _, Exchange _ -> {
                boolean steady = Nodes.isDeterministic(node)
                        && inputs.stream().allMatch(input -> input.unsteady().isEmpty());
                yield marking(node, widened || !steady, _ -> !steady);
            }
        };
    }

    private static Superset join(Join join, Superset left, Superset right) {
        int leftWidth = Nodes.width(join.left());
        BitSet unsteady = (BitSet) left.unsteady().clone();
        right.unsteady().stream().forEach(column -> unsteady.set(leftWidth + column));
        Superset pairs = new Superset(join, unsteady, left.widened() || right.widened());
        boolean steadyCondition = pairs.isSteady(join.condition());
        if (steadyCondition
                && !right.widened()
                && !(left.widened() && (join.kind().keepsUnmatchedRight() || join.kind() == Join.Kind.SINGLE))) {
            return marking(
                    join,
                    pairs.widened(),
                    column -> !(join.kind() == Join.Kind.MARK && column == leftWidth) && unsteady.get(column));
        }
        // Which rows go unmatched now differs between runs, and with that the columns that are padded for them.
        Join.Kind kind = join.kind();
        if (kind == Join.Kind.ANTI) {
            return new Superset(left.node(), left.unsteady(), true);
        }
        Join loose = Nodes.join(
                kind == Join.Kind.SINGLE ? Join.Kind.LEFT : kind,
                join.left(),
                join.right(),
                pairs.steadyConjuncts(join.condition()));
        return marking(
                loose,
                true,
                column -> unsteady.get(column)
                        || (column < leftWidth ? kind.keepsUnmatchedRight() : kind.keepsUnmatchedLeft()));
    }

    /// Sums of floats and concatenations depend on the order in which rows arrive.
    private static boolean isSteady(AggregateCall call, Superset input) {
        return input.isSteady(Calls.columnsOf(call))
                && switch (call.kind()) {
                    case SUM -> call.result().type().layout() != Layout.DOUBLE;
                    case COMOMENT, COMOMENT_MERGE, STRING_AGG -> false;
                    case COUNT, MIN, MAX, MODE, PERCENTILE_CONT, PERCENTILE_DISC -> true;
                    case APPROX_COUNT_DISTINCT, APPROX_COUNT_DISTINCT_MERGE -> true;
                };
    }

    /// Rows that tie in a window's order may come in any order.
    private static boolean isSteady(WindowCall call, Superset input) {
        return switch (call) {
            case WindowCall.Aggregated(var aggregate, var frame) ->
                frame.unit() != Frame.Unit.ROWS && isSteady(aggregate, input);
            case WindowCall.Positional positional ->
                switch (positional.kind()) {
                    case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> true;
                    case ROW_NUMBER, NTILE, LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> false;
                };
        };
    }

    private static Superset marking(PlanNode node, boolean widened, IntPredicate isUnsteady) {
        BitSet unsteady = new BitSet();
        IntStream.range(0, Nodes.width(node)).filter(isUnsteady).forEach(unsteady::set);
        return new Superset(node, unsteady, widened);
    }
}
