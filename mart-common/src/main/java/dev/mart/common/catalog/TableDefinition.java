package dev.mart.common.catalog;

import dev.mart.common.plan.Sort;
import dev.mart.common.type.SqlType;
import java.util.List;
import java.util.UUID;

/// What CREATE TABLE declared. The keys are lists of column ordinals; a fact table with no `fragmentBy` is spread
/// evenly.
public record TableDefinition(
        UUID id,
        QualifiedName qualifiedName,
        boolean dimension,
        List<ColumnDefinition> columns,
        List<Integer> primaryKey,
        List<Integer> fragmentBy,
        List<Sort.Key> sortBy) {
    public TableDefinition {
        columns = List.copyOf(columns);
        primaryKey = List.copyOf(primaryKey);
        fragmentBy = List.copyOf(fragmentBy);
        sortBy = List.copyOf(sortBy);
    }

    /// The name without its schema.
    public String name() {
        return qualifiedName.name();
    }

    public List<SqlType> types() {
        return columns.stream().map(ColumnDefinition::type).toList();
    }

    /// The types of the columns at `ordinals`.
    public List<SqlType> types(List<Integer> ordinals) {
        return ordinals.stream().map(ordinal -> columns.get(ordinal).type()).toList();
    }
}
