package dev.mart.common.plan;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.Column;
import java.util.List;
import java.util.UUID;

/// Reads the table's columns at `ordinals`: all rows of a dimension, or the task's fragments of a fact table.
public record Scan(UUID table, String tableName, boolean dimension, List<Integer> ordinals, List<Column> columns)
        implements PlanNode {
    public Scan {
        checkArgument(ordinals.size() == columns.size(), "one ordinal is needed for each column");
        ordinals = List.copyOf(ordinals);
        columns = List.copyOf(columns);
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of();
    }
}
