package dev.mart.common.catalog;

import java.util.List;

/// A table or view as it was when a view that reads it was made, so that the view's text keeps its meaning whatever
/// is renamed, added or dropped.
///
/// @param columns those that it had
public record ViewSource(QualifiedName name, List<ViewSource.Place> columns) {
    /// A column, by its [Storage#block], or its place in a view. If the view does not use it, it may be dropped.
    public record Place(String name, int block, boolean used) {}

    public ViewSource {
        columns = List.copyOf(columns);
    }
}
