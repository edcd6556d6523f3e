package dev.mart.common.catalog;

import com.google.common.collect.ImmutableMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/// A table at one catalog version, with its parts from oldest to newest.
///
/// @param marks small values that commit with the rows and go with them, such as load labels
public record Table(TableDefinition definition, List<Part> parts, Map<String, String> marks) implements Relation {
    public Table {
        parts = List.copyOf(parts);
        marks = ImmutableMap.copyOf(marks);
    }

    public Table(TableDefinition definition, List<Part> parts) {
        this(definition, parts, Map.of());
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

    /// Without those that are deleted.
    public long rows() {
        Map<UUID, Long> deleted = deletedRows();
        return rowParts().stream()
                .mapToLong(part -> part.rows() - deleted.getOrDefault(part.id(), 0L))
                .sum();
    }

    /// The parts that hold rows rather than bitmaps.
    public List<Part> rowParts() {
        return parts.stream().filter(part -> !part.holdsBitmaps()).toList();
    }

    /// How many rows are deleted, for each part that has lost any.
    public Map<UUID, Long> deletedRows() {
        Map<UUID, Long> deleted = new HashMap<>();
        parts.forEach(part ->
                part.deletions().forEach(deletion -> deleted.merge(deletion.part(), deletion.rows(), Long::sum)));
        return deleted;
    }

    public Table withParts(List<Part> others) {
        return new Table(definition, others, marks);
    }

    /// Without the parts whose rows are all deleted, and those whose bitmaps are for no part that is left.
    public Table pruned() {
        Map<UUID, Long> deleted = deletedRows();
        Set<UUID> alive = rowParts().stream()
                .filter(part -> part.rows() > deleted.getOrDefault(part.id(), 0L))
                .map(Part::id)
                .collect(Collectors.toSet());
        return withParts(parts.stream()
                .filter(part -> alive.contains(part.id()) || part.deletesFrom(alive))
                .toList());
    }
}
