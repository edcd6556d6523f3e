package dev.mart.common.catalog;

import java.util.Collections;
import java.util.List;
import java.util.UUID;

/// Everything that one write added to one table.
///
/// @param segmentCounts an entry for each fragment, or a single one for a dimension, so that a node can tell which
///     segments it lacks
/// @param fragmentBytes the size of one copy of those segments, likewise for each fragment
/// @param statistics an entry for each column, or none
public record Part(
        UUID id, long rows, List<Integer> segmentCounts, List<Long> fragmentBytes, List<ColumnStatistics> statistics) {
    public Part {
        segmentCounts = List.copyOf(segmentCounts);
        fragmentBytes = List.copyOf(fragmentBytes);
        statistics = List.copyOf(statistics);
    }

    /// A part whose size is not known.
    public Part(UUID id, long rows, List<Integer> segmentCounts, List<ColumnStatistics> statistics) {
        this(id, rows, segmentCounts, Collections.nCopies(segmentCounts.size(), 0L), statistics);
    }

    public Part(UUID id, long rows, List<Integer> segmentCounts) {
        this(id, rows, segmentCounts, List.of());
    }

    public long bytes() {
        return fragmentBytes.stream().mapToLong(Long::longValue).sum();
    }
}
