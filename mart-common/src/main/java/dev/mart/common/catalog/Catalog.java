package dev.mart.common.catalog;

import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/// All tables, by name, as of one commit.
public record Catalog(long version, Map<String, Table> tables) {
    public Catalog {
        tables = Map.copyOf(tables);
    }

    public Optional<Table> table(String name) {
        return Optional.ofNullable(tables.get(name));
    }

    public Optional<Table> table(UUID id) {
        return tables.values().stream()
                .filter(table -> table.definition().id().equals(id))
                .findAny();
    }
}
