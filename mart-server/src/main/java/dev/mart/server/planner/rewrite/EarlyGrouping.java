package dev.mart.server.planner.rewrite;

import com.google.common.collect.Streams;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Project;
import dev.mart.common.type.Layout;
import dev.mart.server.planner.algebra.Calls;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Guarantees;
import dev.mart.server.planner.algebra.JoinCondition;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.estimate.Estimator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Aggregates before a left join instead of after it, where each left row is a group by itself. To count each
/// customer's orders, it counts the orders of each key, and joins only those counts.
public final class EarlyGrouping {
    /// Fewer right rows than this to a key save too little of the join.
    private static final double MIN_ROWS_PER_KEY = 4;

    private final Guarantees guarantees;
    private final Estimator estimator;

    public EarlyGrouping(Guarantees guarantees, Estimator estimator) {
        this.guarantees = guarantees;
        this.estimator = estimator;
    }

    public PlanNode groupFirst(PlanNode original) {
        PlanNode node = Plans.mapInputs(original, this::groupFirst);
        if (node instanceof Aggregate aggregate
                && withoutSelection(aggregate) instanceof Aggregate(Join join, var keys, var calls, var _)) {
            return rightKeys(join)
                    .filter(rightKeys -> isGroupForEachLeftRow(join, keys, calls) && pays(join, rightKeys))
                    .map(rightKeys -> rewrite(join, rightKeys, keys, calls))
                    .orElse(node);
        }
        return node;
    }

    private static Aggregate withoutSelection(Aggregate aggregate) {
        if (!(aggregate.input() instanceof Project project && Nodes.isSelection(project))) {
            return aggregate;
        }
        UnaryOperator<Integer> source =
                column -> ((ColumnRef) project.expressions().get(column)).index();
        return new Aggregate(
                project.input(),
                aggregate.keys().stream().map(source).toList(),
                aggregate.calls().stream()
                        .map(call -> Calls.renumber(call, source))
                        .toList());
    }

    /// The right columns that a left join equates, if it tests nothing else and they group as they join.
    private static Optional<List<Integer>> rightKeys(Join join) {
        JoinCondition condition = JoinCondition.of(join);
        boolean plain = join.kind() == Join.Kind.LEFT
                && condition.rest().isEmpty()
                && !condition.keys().isEmpty()
                && condition.keys().stream()
                        .allMatch(key -> key.right() instanceof ColumnRef
                                && Conditions.compareAlike(
                                        key.left().type(), key.right().type()));
        return plain
                ? Optional.of(condition.keys().stream()
                        .map(key -> ((ColumnRef) key.right()).index())
                        .distinct()
                        .toList())
                : Optional.empty();
    }

    private boolean isGroupForEachLeftRow(Join join, List<Integer> keys, List<AggregateCall> calls) {
        int leftWidth = Nodes.width(join.left());
        return !keys.isEmpty()
                && keys.stream().allMatch(key -> key < leftWidth)
                && guarantees.isUnique(join.left(), Set.copyOf(keys))
                && calls.stream()
                        .allMatch(call -> cannotFail(call)
                                && Calls.columnsOf(call).stream().allMatch(column -> column >= leftWidth));
    }

    /// The right rows that have no match are now aggregated too, which must not be seen.
    private static boolean cannotFail(AggregateCall call) {
        return switch (call.kind()) {
            case COUNT, MIN, MAX -> true;
            case SUM ->
                call.result().type().layout() == Layout.LONG
                        || call.result().type().layout() == Layout.DECIMAL;
            default -> false;
        };
    }

    private boolean pays(Join join, List<Integer> rightKeys) {
        double groups = estimator.of(join.right()).groups(rightKeys);
        return groups * MIN_ROWS_PER_KEY < estimator.rows(join.right()) && groups / 2 < estimator.rows(join.left());
    }

    private static PlanNode rewrite(Join join, List<Integer> rightKeys, List<Integer> keys, List<AggregateCall> calls) {
        int leftWidth = Nodes.width(join.left());
        PlanNode groups = new Aggregate(
                join.right(),
                rightKeys,
                calls.stream()
                        .map(call -> Calls.renumber(call, column -> column - leftWidth))
                        .toList());
        Expression condition = Conditions.renumber(
                join.condition(),
                column -> column < leftWidth ? column : leftWidth + rightKeys.indexOf(column - leftWidth));
        PlanNode joined = Nodes.join(Join.Kind.LEFT, join.left(), groups, List.of(condition));
        List<Expression> columns = Nodes.columnsOf(joined);
        Stream<Expression> results = Streams.zip(
                calls.stream(),
                columns.stream().skip(leftWidth + rightKeys.size()),
                // A left row with no match made one row of NULLs, which count(*) counted.
                (call, result) -> call.kind() == AggregateCall.Kind.COUNT
                        ? Conditions.orElse(
                                result, Conditions.bigint(call.arguments().isEmpty() ? 1 : 0))
                        : result);
        return Nodes.project(
                joined, Stream.concat(keys.stream().map(columns::get), results).toList());
    }
}
