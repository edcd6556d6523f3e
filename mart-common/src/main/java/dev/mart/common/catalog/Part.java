package dev.mart.common.catalog;

import java.util.List;
import java.util.UUID;

/// Everything that one write added to one table.
///
/// @param segmentCounts an entry for each fragment, or a single one for a dimension, so that a node can tell which
///     segments it lacks
/// @param statistics an entry for each column, or none
public record Part(UUID id, long rows, List<Integer> segmentCounts, List<ColumnStatistics> statistics) {
    public Part {
        segmentCounts = List.copyOf(segmentCounts);
        statistics = List.copyOf(statistics);
    }

    public Part(UUID id, long rows, List<Integer> segmentCounts) {
        this(id, rows, segmentCounts, List.of());
    }
}
