package dev.mart.server.planner.rewrite;

import com.google.common.collect.Sets;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.In;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Window;
import dev.mart.engine.function.Functions;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.JoinCondition;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.algebra.Origin;
import dev.mart.server.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Passes what is known of a join key on one side over to the other, where rows that cannot match are then dropped
/// before they are grouped, indexed or sent anywhere.
public final class KeyRestrictions {
    /// A dimension's filter is only worth running a second time if it keeps less than this share of the rows.
    private static final double SELECTIVE = 0.25;

    /// Something that is true of all the values of a column.
    private sealed interface Restriction {}

    /// The values pass `condition`, in which the column is number 0.
    private record Test(Expression condition) implements Restriction {}

    /// The values are among those of a column of a filtered dimension.
    private record Members(PlanNode dimension, int column) implements Restriction {
        /// The `rows` whose `key` is among the values.
        PlanNode keep(PlanNode rows, Expression key) {
            Expression member = Conditions.shift(Nodes.columnsOf(dimension).get(column), Nodes.width(rows));
            return Nodes.join(Join.Kind.SEMI, rows, dimension, List.of(Conditions.equal(key, member)));
        }
    }

    /// The restrictions that a node itself puts on a column.
    private final BiFunction<PlanNode, Integer, Stream<Restriction>> finder;

    private KeyRestrictions(BiFunction<PlanNode, Integer, Stream<Restriction>> finder) {
        this.finder = finder;
    }

    /// Copies comparisons with constants: `a.k = b.k AND a.k < 5` gives `b.k < 5`.
    public static PlanNode copyTests(PlanNode plan) {
        return new KeyRestrictions(KeyRestrictions::testsOf).spread(plan);
    }

    /// Semi-join reduction. Where one side's keys have passed a selective dimension, the fact table on the other side
    /// is joined with that dimension too. A correlated aggregate then computes only the groups asked for.
    public static PlanNode reduceByDimensions(PlanNode plan, Estimator estimator) {
        return new KeyRestrictions((node, column) -> membersOf(node, column, estimator)).spread(plan);
    }

    private static Stream<Restriction> membersOf(PlanNode node, int column, Estimator estimator) {
        boolean selective = node instanceof Filter filter
                && Nodes.isResident(filter)
                && estimator.rows(filter) < SELECTIVE * estimator.rows(filter.input());
        return selective ? Stream.of(new Members(node, column)) : Stream.empty();
    }

    private static Stream<Restriction> testsOf(PlanNode node, int column) {
        return node instanceof Filter filter
                ? Expressions.conjuncts(filter.condition()).stream()
                        .filter(conjunct -> isTestOf(conjunct, column))
                        .map(conjunct -> new Test(Conditions.renumber(conjunct, _ -> 0)))
                : Stream.empty();
    }

    private static boolean isTestOf(Expression conjunct, int column) {
        List<Expression> operands = Expressions.operands(conjunct);
        return (conjunct instanceof Comparison || conjunct instanceof In)
                && operands.getFirst() instanceof ColumnRef tested
                && tested.index() == column
                && operands.stream().skip(1).noneMatch(Conditions::readsColumns)
                && Functions.isDeterministic(conjunct);
    }

    private PlanNode spread(PlanNode original) {
        PlanNode node = Plans.mapInputs(original, this::spread);
        if (!(node instanceof Join join)) {
            return node;
        }
        PlanNode left = join.left();
        PlanNode right = join.right();
        for (Join.Key key : JoinCondition.of(join).keys()) {
            if (!key.nullSafe()
                    && key.left() instanceof ColumnRef leftKey
                    && key.right() instanceof ColumnRef rightKey) {
                if (!join.kind().keepsUnmatchedRight()) {
                    right = pass(join.left(), leftKey.index(), right, rightKey.index());
                }
                if (!join.kind().keepsUnmatchedLeft()) {
                    left = pass(join.right(), rightKey.index(), left, leftKey.index());
                }
            }
        }
        return Nodes.withInputs(join, List.of(left, right));
    }

    private PlanNode pass(PlanNode source, int sourceColumn, PlanNode target, int targetColumn) {
        PlanNode restricted = target;
        for (Restriction restriction : Sets.difference(collect(source, sourceColumn), collect(target, targetColumn))) {
            restricted = impose(restriction, restricted, targetColumn, Nodes.readsFacts(source));
        }
        return restricted;
    }

    private Set<Restriction> collect(PlanNode node, int column) {
        Set<Restriction> found = finder.apply(node, column).collect(Collectors.toCollection(LinkedHashSet::new));
        Origin.of(node, column).forEach(origin -> found.addAll(collect(origin.in(node), origin.column())));
        return found;
    }

    /// Restricts the tables that the column comes from. Rows that are `costly` are grouped, sorted or sent before
    /// the join; for the others, the join itself filters the scan just as early.
    private static PlanNode impose(Restriction restriction, PlanNode node, int column, boolean costly) {
        if (node instanceof Scan || node instanceof Filter(Scan _, var _)) {
            Expression key = Nodes.columnsOf(node).get(column);
            return switch (restriction) {
                case Test(var condition) -> Nodes.filterEarly(node, Conditions.inline(condition, List.of(key)));
                case Members members -> costly && Nodes.readsFacts(node) ? members.keep(node, key) : node;
            };
        }
        if (node instanceof Limit
                || (node instanceof Window window && !window.partition().contains(column))) {
            return node;
        }
        List<PlanNode> inputs = new ArrayList<>(node.inputs());
        for (Origin origin : Origin.of(node, column)) {
            inputs.set(
                    origin.input(),
                    impose(
                            restriction,
                            origin.in(node),
                            origin.column(),
                            costly || node instanceof Aggregate || node instanceof Window));
        }
        return Nodes.withInputs(node, inputs);
    }
}
