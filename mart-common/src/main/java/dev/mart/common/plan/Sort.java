package dev.mart.common.plan;

import dev.mart.common.type.Column;
import java.util.List;

/// Orders its input. The order holds through the filters, projections and limits above it on the same node.
public record Sort(PlanNode input, List<Key> keys) implements PlanNode {
    public record Key(int column, boolean descending, boolean nullsFirst) {}

    public Sort {
        keys = List.copyOf(keys);
    }

    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }
}
