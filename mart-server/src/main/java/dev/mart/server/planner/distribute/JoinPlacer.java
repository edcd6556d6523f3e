package dev.mart.server.planner.distribute;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.engine.function.Functions;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Guarantees;
import dev.mart.server.planner.algebra.JoinCondition;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.estimate.Estimator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/// Turns a logical join into a physical one, with keys, a strategy and the exchanges that it needs.
final class JoinPlacer {
    private final Guarantees guarantees;
    private final Estimator estimator;
    private final JoinCosts costs;

    JoinPlacer(Guarantees guarantees, Estimator estimator, JoinCosts costs) {
        this.guarantees = guarantees;
        this.estimator = estimator;
        this.costs = costs;
    }

    /// The result has the columns of `join`, in their order, whichever side is indexed.
    Placed place(Join join, Placed left, Placed right) {
        int leftWidth = Nodes.width(join.left());
        int rightWidth = Nodes.width(join.right());
        JoinCondition condition = JoinCondition.of(join);
        List<Join.Key> keys = condition.keys().stream()
                .map(key -> guarded(key, condition.rest(), leftWidth))
                .toList();
        JoinCosts.Choice choice = costs.cheapest(
                join.kind(),
                side(join.left(), left.spread()),
                side(join.right(), right.spread().shift(leftWidth)),
                keys.stream()
                        .map(key -> new JoinCosts.Pair(
                                Spread.hashedColumn(key.left()),
                                Spread.hashedColumn(Conditions.shift(key.right(), leftWidth))))
                        .toList());
        Expression rest = Expressions.allOf(condition.rest());
        Spread spread =
                Nodes.isDeterministic(join) ? choice.spread() : choice.spread().computedOnce();
        if (!choice.swapped()) {
            return new Placed(build(choice, left, right, keys, rest), spread);
        }
        List<Join.Key> swappedKeys = keys.stream()
                .map(key -> new Join.Key(/* left= */ key.right(), /* right= */ key.left(), key.nullSafe()))
                .toList();
        Join swapped = build(choice, right, left, swappedKeys, Conditions.swapSides(rest, leftWidth, rightWidth));
        boolean oneSided = join.kind() == Join.Kind.SEMI || join.kind() == Join.Kind.ANTI;
        return new Placed(oneSided ? swapped : Nodes.rotate(swapped, 0, rightWidth), spread);
    }

    private JoinCosts.Side side(PlanNode input, Spread spread) {
        return new JoinCosts.Side(spread, estimator.rows(input), Nodes.isResident(input));
    }

    /// A key is computed for every row of its side. One that can fail must skip the rows that the condition rules
    /// out.
    private static Join.Key guarded(Join.Key key, List<Expression> rest, int leftWidth) {
        List<Expression> guards = rest.stream().filter(Conditions::isHarmless).toList();
        return new Join.Key(
                guarded(key.left(), guards.stream().filter(guard -> JoinCondition.readsLeftOnly(guard, leftWidth))),
                guarded(
                        key.right(),
                        guards.stream()
                                .filter(guard -> JoinCondition.readsRightOnly(guard, leftWidth))
                                .map(guard -> Conditions.shift(guard, -leftWidth))),
                key.nullSafe());
    }

    private static Expression guarded(Expression key, Stream<Expression> guards) {
        return Functions.canFail(key) ? Conditions.when(guards.toList(), key, Conditions.nullOf(key.type())) : key;
    }

    private Join build(JoinCosts.Choice choice, Placed probe, Placed build, List<Join.Key> keys, Expression rest) {
        Join.Kind kind = choice.kind();
        return byPrimaryKey(new Join(
                kind,
                choice.strategy(),
                move(choice.probe(), probe, keys, Join.Key::left, kind.keepsUnmatchedLeft()),
                move(choice.build(), build, keys, Join.Key::right, kind.keepsUnmatchedRight()),
                keys,
                rest));
    }

    /// Where one key alone finds a dimension's row, the others are only checked: its index is then the usual one.
    private Join byPrimaryKey(Join join) {
        Optional<Join.Key> finding = join.keys().stream()
                .filter(key -> key.right() instanceof ColumnRef column
                        && guarantees.isUnique(join.right(), Set.of(column.index())))
                .findFirst();
        if (finding.isEmpty() || !Nodes.isResident(join.right())) {
            return join;
        }
        int leftWidth = Nodes.width(join.left());
        Stream<Expression> checks = join.keys().stream()
                .filter(key -> !key.equals(finding.get()))
                .map(key -> new Comparison(
                        key.nullSafe() ? ComparisonOperator.NOT_DISTINCT : ComparisonOperator.EQUAL,
                        key.left(),
                        Conditions.shift(key.right(), leftWidth)));
        Expression condition = Expressions.allOf(Stream.concat(checks, Expressions.conjuncts(join.condition()).stream())
                .toList());
        return new Join(join.kind(), join.strategy(), join.left(), join.right(), List.of(finding.get()), condition);
    }

    private PlanNode move(
            JoinCosts.Move move,
            Placed side,
            List<Join.Key> keys,
            Function<Join.Key, Expression> part,
            boolean keepsUnmatched) {
        Placed needed = keepsUnmatched ? side : side.then(node -> withoutNullKeys(node, keys, part));
        return switch (move.kind()) {
            case null -> side.node();
            case GATHER -> needed.gathered().node();
            case BROADCAST -> needed.broadcast().node();
            case REPARTITION ->
                needed.repartitioned(
                                move.pairs().stream().map(keys::get).map(part).toList())
                        .node();
        };
    }

    /// Rows with a NULL key match nothing, and would all be sent to one worker.
    private PlanNode withoutNullKeys(PlanNode side, List<Join.Key> keys, Function<Join.Key, Expression> part) {
        return Nodes.filter(
                side,
                keys.stream()
                        .filter(key -> !key.nullSafe())
                        .map(part)
                        .filter(key -> estimator.of(side).of(key).nullFraction() > 0)
                        .map(Conditions::isNotNull)
                        .toList());
    }
}
