package dev.mart.server.planner;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Shared;
import dev.mart.common.type.Column;
import dev.mart.server.planner.algebra.Guarantees;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.calcite.CalciteOptimizer;
import dev.mart.server.planner.distribute.Distributor;
import dev.mart.server.planner.distribute.JoinCosts;
import dev.mart.server.planner.estimate.Estimator;
import dev.mart.server.planner.order.JoinOrderer;
import dev.mart.server.planner.rewrite.ColumnPruner;
import dev.mart.server.planner.rewrite.DependentKeys;
import dev.mart.server.planner.rewrite.EarlyGrouping;
import dev.mart.server.planner.rewrite.ExistenceTests;
import dev.mart.server.planner.rewrite.GroupingSets;
import dev.mart.server.planner.rewrite.KeyRestrictions;
import dev.mart.server.planner.rewrite.NeedlessSorts;
import dev.mart.server.planner.rewrite.SharedPlans;
import dev.mart.server.planner.subquery.SubqueryRemover;
import java.util.ArrayList;
import java.util.List;

/// The passes that turn a bound plan into a physical one, in their order.
final class Optimizer {
    private final Estimator estimator;
    private final Guarantees guarantees;
    private final ColumnPruner pruner;
    private final Distributor distributor;
    private final JoinOrderer orderer;

    Optimizer(Catalog catalog, Estimator estimator, PlannerSettings settings) {
        this.estimator = estimator;
        guarantees = new Guarantees(catalog);
        pruner = new ColumnPruner(guarantees);
        JoinCosts costs = new JoinCosts(settings.broadcastMaxRows());
        distributor = new Distributor(guarantees, estimator, costs);
        orderer = new JoinOrderer(estimator, distributor, costs);
    }

    /// The plan is right for any parameters, and is expected to be fast for those of the estimator.
    PlanNode optimize(PlanNode bound) {
        SharedPlans plans = new SharedPlans(new SubqueryRemover(guarantees, estimator).remove(bound), pruner);
        List<Shared> parts = new ArrayList<>();
        for (Shared part : plans.parts()) {
            PlanNode placed = distributor.share(part.id(), rewrite(part.input()));
            parts.add(new Shared(part.id(), pruner.prune(placed)));
        }
        PlanNode main =
                pruner.prune(distributor.place(rewrite(plans.main())).gathered().node());
        return withColumns(SharedPlans.assemble(main, parts), bound.columns());
    }

    private PlanNode rewrite(PlanNode logical) {
        PlanNode plan = CalciteOptimizer.optimize(NeedlessSorts.drop(logical));
        plan = pruner.prune(plan);
        plan = pruner.prune(DependentKeys.lookUpLate(plan, guarantees));
        plan = new EarlyGrouping(guarantees, estimator).groupFirst(plan);
        plan = new ExistenceTests(estimator).shrink(plan);
        plan = GroupingSets.groupOnce(plan);
        plan = KeyRestrictions.copyTests(plan);
        plan = orderer.order(plan);
        return KeyRestrictions.reduceByDimensions(plan, estimator);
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
