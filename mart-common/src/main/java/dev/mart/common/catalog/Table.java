package dev.mart.common.catalog;

import java.util.List;
import java.util.UUID;

/// A table at one catalog version, with its parts from oldest to newest.
public record Table(TableDefinition definition, List<Part> parts) implements Relation {
    public Table {
        parts = List.copyOf(parts);
    }

    @Override
    public UUID id() {
        return definition.id();
    }

    @Override
    public QualifiedName qualifiedName() {
        return definition.qualifiedName();
    }

    @Override
    public String kind() {
        return "table";
    }

    /// The size of one copy of its segments.
    public long bytes() {
        return parts.stream().mapToLong(Part::bytes).sum();
    }

    public long rows() {
        return parts.stream().mapToLong(Part::rows).sum();
    }
}
