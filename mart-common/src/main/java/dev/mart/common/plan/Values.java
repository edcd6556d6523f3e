package dev.mart.common.plan;

import dev.mart.common.type.Column;
import java.util.List;

/// Rows written out as expressions that read no column.
public record Values(List<Column> columns, List<List<Expression>> rows) implements PlanNode {
    public Values {
        columns = List.copyOf(columns);
        rows = List.copyOf(rows);
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of();
    }
}
