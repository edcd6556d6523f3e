package dev.mart.common.catalog;

import com.google.common.collect.ImmutableSortedMap;
import dev.mart.common.type.Column;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// A stored query, bound anew each time it is used.
///
/// @param sql the text of the query
/// @param searchPath the schemas in which its unqualified names were looked up
/// @param dependencies the ids of the tables and views that it names, which cannot be dropped without it
/// @param sources what each of them was like when the view was made
public record View(
        UUID id,
        QualifiedName qualifiedName,
        String sql,
        List<String> searchPath,
        List<Column> columns,
        List<UUID> dependencies,
        Map<UUID, ViewSource> sources)
        implements Relation {
    public View {
        searchPath = List.copyOf(searchPath);
        columns = List.copyOf(columns);
        dependencies = List.copyOf(dependencies);
        sources = ImmutableSortedMap.copyOf(sources);
    }

    public View as(UUID otherId, QualifiedName name) {
        return new View(otherId, name, sql, searchPath, columns, dependencies, sources);
    }

    /// Whether it uses a column that `table` no longer has.
    public boolean missesColumnOf(TableDefinition table) {
        return table.storage().dropped().stream().anyMatch(block -> uses(table.id(), block));
    }

    /// Whether it uses the column that `table` stores in `block`.
    public boolean uses(UUID table, int block) {
        ViewSource source = sources.get(table);
        return source != null && source.columns().stream().anyMatch(column -> column.used() && column.block() == block);
    }

    @Override
    public String kind() {
        return "view";
    }
}
