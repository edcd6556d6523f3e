package dev.mart.server.planner;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.message.OperatorProfile;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Values;
import dev.mart.common.type.Value;
import dev.mart.server.planner.explain.Explainer;
import dev.mart.server.planner.subquery.SubqueryRemover;
import java.util.List;
import java.util.function.Function;

/// Plans queries, and remembers the plans. One serves all of a naming node's sessions, on any thread.
public final class Planner {
    private final PlanCache cache = new PlanCache();

    /// `parameters` has a value for each parameter that `logical` reads.
    public QueryPlan plan(PlanNode logical, List<Value> parameters, Catalog catalog, PlannerSettings settings) {
        if (isTrivial(logical)) {
            return new QueryPlan(logical, parameters);
        }
        Shape shape = Shape.of(logical, parameters);
        return new QueryPlan(cache.planFor(shape, catalog, settings), shape.parameters());
    }

    /// The lines of EXPLAIN.
    public List<String> explain(QueryPlan plan, Catalog catalog) {
        return new Explainer(plan.root(), plan.parameters(), catalog, null).lines();
    }

    /// The lines of EXPLAIN ANALYZE, given what each node of the plan did.
    public List<String> explain(QueryPlan plan, Catalog catalog, Function<PlanNode, OperatorProfile> profiles) {
        return new Explainer(plan.root(), plan.parameters(), catalog, profiles).lines();
    }

    /// Whether the plan only computes rows that the statement spells out, as in `SELECT 1` or `INSERT ... VALUES`.
    private static boolean isTrivial(PlanNode plan) {
        return Plans.nodes(plan)
                .allMatch(node ->
                        (node instanceof Values || node instanceof Project) && !SubqueryRemover.hasSubquery(node));
    }
}
