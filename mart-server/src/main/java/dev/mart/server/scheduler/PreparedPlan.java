package dev.mart.server.scheduler;

import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.node.query.StagedPlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/// What the scheduler works out once for a plan, however often it runs.
///
/// @param nodes the caller's own plan nodes, by their numbers
/// @param scans one scan of each table
/// @param joins the numbers of the joins
record PreparedPlan(List<PlanNode> nodes, StagedPlan staged, List<Scan> scans, List<Integer> joins) {
    static PreparedPlan of(PlanNode root) {
        List<PlanNode> nodes = StagedPlan.preorder(root);
        Map<UUID, Scan> scans = new LinkedHashMap<>();
        for (PlanNode node : nodes) {
            if (node instanceof Scan scan) {
                scans.putIfAbsent(scan.table(), scan);
            }
        }
        List<Integer> joins = IntStream.range(0, nodes.size())
                .filter(number -> nodes.get(number) instanceof Join)
                .boxed()
                .toList();
        return new PreparedPlan(nodes, StagedPlan.of(root), List.copyOf(scans.values()), joins);
    }
}
