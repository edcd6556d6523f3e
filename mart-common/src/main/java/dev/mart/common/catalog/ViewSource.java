package dev.mart.common.catalog;

import java.util.List;

/// A table or view as it was when a view that reads it was made, so that the view's text keeps its meaning whatever
/// is renamed, added or dropped.
///
/// @param columns a table's columns; none for a view
public record ViewSource(QualifiedName name, List<ViewSource.Place> columns) {
    /// A column, by its [Storage#block]. If the view does not use it, it may be dropped.
    public record Place(String name, int block, boolean used) {}

    public ViewSource {
        columns = List.copyOf(columns);
    }

    /// Whether the view uses a column that `table` no longer has.
    public boolean missesColumnOf(TableDefinition table) {
        return columns.stream()
                .anyMatch(column -> column.used() && table.storage().dropped().contains(column.block()));
    }
}
