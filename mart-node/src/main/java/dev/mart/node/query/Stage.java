package dev.mart.node.query;

import dev.mart.common.plan.PlanNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The plan nodes between exchanges.
///
/// @param nodes the stage's root first; the exchanges and shared nodes that it reads are its leaves
/// @param output the exchange or shared node that takes its rows; none for the stage that gives the query's result
/// @param distributed whether it has a task on each of the query's workers, and not just one on the naming node
/// @param consumerDistributed the same for the stage that reads `output`
record Stage(List<PlanNode> nodes, @Nullable PlanNode output, boolean distributed, boolean consumerDistributed) {
    PlanNode root() {
        return nodes.getFirst();
    }
}
