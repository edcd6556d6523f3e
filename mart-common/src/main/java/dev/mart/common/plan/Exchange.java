package dev.mart.common.plan;

import dev.mart.common.type.Column;
import java.util.List;

/// The boundary between nodes: `input` runs on the workers, reading each fragment exactly once, and its rows are
/// gathered on the naming node in no particular order.
public record Exchange(PlanNode input) implements PlanNode {
    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }
}
