package dev.mart.server.planner.calcite;

import dev.mart.common.plan.PlanNode;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/// Runs Calcite's heuristic planner over a logical plan that has no subqueries.
public final class CalciteOptimizer {
    /// Calcite's simplifier has its own ideas of what expressions mean, and reorders guarded conditions.
    private static final RelBuilderFactory BUILDERS =
            RelBuilder.proto(RelBuilder.Config.DEFAULT.withSimplify(false).withSimplifyValues(false));

    private static final HepProgram PROGRAM = HepProgram.builder()
            .addMatchOrder(HepMatchOrder.DEPTH_FIRST)
            .addRuleCollection(Stream.concat(
                            Stream.of(new FilterPassageRule()),
                            Stream.<RelRule<?>>of(
                                            CoreRules.FILTER_MERGE,
                                            CoreRules.FILTER_PROJECT_TRANSPOSE,
                                            CoreRules.FILTER_INTO_JOIN,
                                            CoreRules.JOIN_CONDITION_PUSH,
                                            CoreRules.FILTER_SET_OP_TRANSPOSE,
                                            CoreRules.PROJECT_MERGE,
                                            CoreRules.UNION_MERGE)
                                    .map(rule -> rule.config
                                            .withRelBuilderFactory(BUILDERS)
                                            .toRule()))
                    .toList())
            .build();

    private CalciteOptimizer() {}

    /// An equivalent plan with the same columns, in which each condition is tested as early as it can be.
    public static PlanNode optimize(PlanNode plan) {
        HepPlanner planner = new HepPlanner(PROGRAM);
        RelConverter converter = new RelConverter(RelOptCluster.create(planner, new RexBuilder(RexConverter.TYPES)));
        planner.setRoot(converter.toRel(plan));
        return converter.fromRel(planner.findBestExp());
    }
}
