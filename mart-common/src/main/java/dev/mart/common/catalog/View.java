package dev.mart.common.catalog;

import dev.mart.common.type.Column;
import java.util.List;
import java.util.UUID;

/// A stored query, bound anew each time it is used.
///
/// @param sql the text of the query
/// @param searchPath the schemas in which its unqualified names were looked up
/// @param dependencies the ids of the tables and views that it names, which cannot be dropped without it
public record View(
        UUID id,
        QualifiedName qualifiedName,
        String sql,
        List<String> searchPath,
        List<Column> columns,
        List<UUID> dependencies)
        implements Relation {
    public View {
        searchPath = List.copyOf(searchPath);
        columns = List.copyOf(columns);
        dependencies = List.copyOf(dependencies);
    }

    @Override
    public String kind() {
        return "view";
    }
}
