package dev.mart.common.catalog;

import com.google.common.collect.Iterables;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/// What CREATE TABLE and ALTER TABLE declared. The keys are lists of column ordinals; a fact table with no
/// `fragmentBy` is spread evenly.
///
/// @param foreignKeys some may refer to tables that have been dropped: see [Catalog#foreignKeys]
public record TableDefinition(
        UUID id,
        QualifiedName qualifiedName,
        boolean dimension,
        List<ColumnDefinition> columns,
        List<Integer> primaryKey,
        List<Integer> fragmentBy,
        List<Sort.Key> sortBy,
        List<ForeignKey> foreignKeys,
        Storage storage) {
    public TableDefinition {
        columns = List.copyOf(columns);
        primaryKey = List.copyOf(primaryKey);
        fragmentBy = List.copyOf(fragmentBy);
        sortBy = List.copyOf(sortBy);
        foreignKeys = List.copyOf(foreignKeys);
        // The stored form may leave out a new table's storage.
        storage = Objects.requireNonNullElseGet(storage, () -> Storage.of(id));
    }

    /// A new table with no foreign keys.
    public TableDefinition(
            UUID id,
            QualifiedName qualifiedName,
            boolean dimension,
            List<ColumnDefinition> columns,
            List<Integer> primaryKey,
            List<Integer> fragmentBy,
            List<Sort.Key> sortBy) {
        this(id, qualifiedName, dimension, columns, primaryKey, fragmentBy, sortBy, List.of(), Storage.of(id));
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

    /// The ordinal by which a scan reads the rows' ids.
    public int rowIdOrdinal() {
        return columns.size();
    }

    /// Whether rows that were checked and encoded for `other` are right for this.
    public boolean storesAs(TableDefinition other) {
        return equals(other)
                || equals(other.withName(qualifiedName)
                        .withForeignKeys(foreignKeys)
                        .withStorage(other.storage.withId(storage.id())));
    }

    public TableDefinition withName(QualifiedName name) {
        return new TableDefinition(id, name, dimension, columns, primaryKey, fragmentBy, sortBy, foreignKeys, storage);
    }

    public TableDefinition withForeignKeys(List<ForeignKey> keys) {
        return new TableDefinition(
                id, qualifiedName, dimension, columns, primaryKey, fragmentBy, sortBy, keys, storage);
    }

    public TableDefinition withStorage(Storage other) {
        return new TableDefinition(
                id, qualifiedName, dimension, columns, primaryKey, fragmentBy, sortBy, foreignKeys, other);
    }

    public Optional<Integer> ordinal(String column) {
        return Optional.of(Iterables.indexOf(columns, other -> other.name().equals(column)))
                .filter(ordinal -> ordinal >= 0);
    }
}
