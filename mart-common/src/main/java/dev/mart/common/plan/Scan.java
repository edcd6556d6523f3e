package dev.mart.common.plan;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/// Reads the table's columns at `ordinals`: all rows of a dimension, or the task's fragments of a fact table.
/// The ordinal after the last column's reads the rows' ids.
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

    /// The same with the rows' ids, at `ordinal`, as a last column.
    public Scan withRowIds(int ordinal) {
        return new Scan(
                table,
                tableName,
                dimension,
                Stream.concat(ordinals.stream(), Stream.of(ordinal)).toList(),
                Stream.concat(columns.stream(), Stream.of(new Column("row id", SqlType.BIGINT)))
                        .toList());
    }
}
