package dev.mart.common.catalog;

import java.util.List;

/// A table at one catalog version, with its parts from oldest to newest.
public record Table(TableDefinition definition, List<Part> parts) {
    public Table {
        parts = List.copyOf(parts);
    }

    public long rows() {
        return parts.stream().mapToLong(Part::rows).sum();
    }
}
