package dev.mart.server.planner;

import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Value;
import java.util.List;

/// A physical plan, whose `root` runs on the naming node, and the values to run it with: the statement's own
/// parameters, then the literals that were lifted out so that similar statements can share `root`.
public record QueryPlan(PlanNode root, List<Value> parameters) {
    public QueryPlan {
        parameters = List.copyOf(parameters);
    }
}
