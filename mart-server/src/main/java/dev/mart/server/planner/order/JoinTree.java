package dev.mart.server.planner.order;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Join;
import dev.mart.server.planner.distribute.JoinCosts;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Some of a graph's relations, joined in one order, with what that is expected to give and to cost.
///
/// @param relations the relations' positions in the graph
/// @param step how the last join was made; absent for a single relation
record JoinTree(
        BitSet relations,
        JoinCosts.Side output,
        double cost,
        @Nullable Step step) {
    /// Joins two trees on `condition`, then keeps the rows that pass `filter`.
    record Step(Join.Kind kind, JoinTree left, JoinTree right, List<Expression> condition, List<Expression> filter) {}

    /// The cost of the last join alone.
    double stepCost() {
        return step == null ? 0 : cost - step.left.cost - step.right.cost;
    }
}
