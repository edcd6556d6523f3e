package dev.mart.common.plan;

import dev.mart.common.type.Column;
import java.util.List;
import java.util.stream.Stream;

/// Gives each input row, then one column for each call. It sorts its input itself, and needs all rows of a
/// partition on one node. Its own rows come in no particular order.
public record Window(PlanNode input, List<Integer> partition, List<Sort.Key> order, List<WindowCall> calls)
        implements PlanNode {
    public Window {
        partition = List.copyOf(partition);
        order = List.copyOf(order);
        calls = List.copyOf(calls);
    }

    @Override
    public List<Column> columns() {
        return Stream.concat(input.columns().stream(), calls.stream().map(WindowCall::result))
                .toList();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }
}
