package dev.mart.common.plan;

import dev.mart.common.type.Column;
import dev.mart.common.type.Value;
import java.util.List;
import java.util.Objects;

/// The rows of a system table, as they were when the statement was bound. `values` has a list for each column, which
/// may be computed when first read: the planner drops unused columns without reading them.
public record Listing(String name, List<Column> columns, int rows, List<List<Value>> values) implements PlanNode {
    public Listing {
        columns = List.copyOf(columns);
        values = List.copyOf(values);
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Listing listing
                && name.equals(listing.name)
                && rows == listing.rows
                && columns.equals(listing.columns)
                && values.equals(listing.values);
    }

    /// Leaves the values unread.
    @Override
    public int hashCode() {
        return Objects.hash(name, columns, rows);
    }
}
