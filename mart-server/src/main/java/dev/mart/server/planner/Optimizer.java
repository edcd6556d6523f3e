package dev.mart.server.planner;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.type.Column;
import dev.mart.server.planner.algebra.Guarantees;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.calcite.CalciteOptimizer;
import dev.mart.server.planner.distribute.Distributor;
import dev.mart.server.planner.distribute.JoinCosts;
import dev.mart.server.planner.estimate.Estimator;
import dev.mart.server.planner.order.JoinOrderer;
import dev.mart.server.planner.rewrite.ColumnPruner;
import dev.mart.server.planner.rewrite.ExistenceTests;
import dev.mart.server.planner.rewrite.GroupingSets;
import dev.mart.server.planner.rewrite.KeyRestrictions;
import dev.mart.server.planner.subquery.SubqueryRemover;
import java.util.List;

/// The passes that turn a bound plan into a physical one, in their order.
final class Optimizer {
    private Optimizer() {}

    /// The plan is right for any parameters, and is expected to be fast for those of `estimator`.
    static PlanNode optimize(PlanNode bound, Catalog catalog, Estimator estimator, PlannerSettings settings) {
        Guarantees guarantees = new Guarantees(catalog);
        ColumnPruner pruner = new ColumnPruner(guarantees);
        JoinCosts costs = new JoinCosts(settings.broadcastMaxRows());
        Distributor distributor = new Distributor(guarantees, estimator, costs);

        PlanNode plan = new SubqueryRemover(guarantees).remove(bound);
        plan = CalciteOptimizer.optimize(pruner.prune(plan));
        plan = pruner.prune(plan);
        plan = ExistenceTests.shrink(plan);
        plan = GroupingSets.groupOnce(plan);
        plan = KeyRestrictions.copyTests(plan);
        plan = new JoinOrderer(estimator, distributor, costs).order(plan);
        plan = KeyRestrictions.reduceByDimensions(plan, estimator);
        plan = pruner.prune(distributor.place(plan).gathered().node());
        return withColumns(plan, bound.columns());
    }

    /// The passes keep the values of the columns, but not their names.
    private static PlanNode withColumns(PlanNode plan, List<Column> columns) {
        if (plan.columns().equals(columns)) {
            return plan;
        }
        List<String> names = columns.stream().map(Column::name).toList();
        return plan instanceof Project project
                ? new Project(project.input(), project.expressions(), names)
                : new Project(plan, Nodes.columnsOf(plan), names);
    }
}
