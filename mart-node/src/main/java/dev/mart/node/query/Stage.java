package dev.mart.node.query;

import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.PlanNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The plan nodes between exchanges.
///
/// @param nodes the stage's root first; the exchanges that it reads are its leaves
/// @param output the exchange that takes its rows; none for the stage that gives the query's result
/// @param distributed whether it has a task on each of the query's workers, and not just one on the naming node
/// @param consumerDistributed the same for the stage that reads `output`
record Stage(List<PlanNode> nodes, @Nullable Exchange output, boolean distributed, boolean consumerDistributed) {
    PlanNode root() {
        return nodes.getFirst();
    }
}
