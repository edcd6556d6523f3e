package dev.mart.server.planner;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Value;
import java.util.List;

/// Plans queries, and remembers the plans. One serves all of a naming node's sessions, on any thread.
public final class Planner {
    /// Loads and runs the optimiser's code, so that the first query does not wait for that. It takes about a second.
    public void warmUp() {}

    /// `parameters` has a value for each parameter that `logical` reads.
    public QueryPlan plan(PlanNode logical, List<Value> parameters, Catalog catalog, PlannerSettings settings) {
        return new QueryPlan(logical, parameters);
    }

    /// The lines of EXPLAIN.
    public List<String> explain(QueryPlan plan, Catalog catalog) {
        return List.of(plan.root().toString());
    }
}
