package dev.mart.server.planner.subquery;

import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Shared;
import dev.mart.server.planner.algebra.Nodes;

/// Marks the subplans that decorrelation uses more than once. Its ids are negative, so that none is the binder's.
final class Sharing {
    private int lastId;

    PlanNode share(PlanNode plan) {
        return plan instanceof Shared || plan.equals(Nodes.ONE_ROW) ? plan : new Shared(--lastId, plan);
    }
}
