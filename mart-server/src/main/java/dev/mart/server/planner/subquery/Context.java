package dev.mart.server.planner.subquery;

import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Shared;
import dev.mart.server.planner.algebra.Guarantees;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.estimate.Estimator;

/// What the decorrelation of one statement knows, and the shared subplans that it has made.
final class Context {
    private final Guarantees guarantees;
    private final Estimator estimator;
    private int lastSharedId;

    Context(Guarantees guarantees, Estimator estimator) {
        this.guarantees = guarantees;
        this.estimator = estimator;
    }

    Guarantees guarantees() {
        return guarantees;
    }

    Estimator estimator() {
        return estimator;
    }

    /// Marks a subplan that may come to be used more than once. The ids are negative, so that none is the binder's.
    PlanNode share(PlanNode plan) {
        return plan instanceof Shared || plan.equals(Nodes.ONE_ROW) ? plan : new Shared(--lastSharedId, plan);
    }
}
