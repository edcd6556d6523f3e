package dev.mart.common.catalog;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/// The rows that one write added to one table, or else the bitmaps of those that it deleted.
///
/// @param rows the rows of its segments, including any that were deleted since
/// @param segmentCounts an entry for each fragment, or a single one for a dimension, so that a node can tell which
///     segments it lacks
/// @param fragmentBytes the size of one copy of those segments, likewise for each fragment
/// @param statistics an entry for each block, or none
/// @param deletions the parts that its bitmaps are for, some of which the table may no longer have
public record Part(
        UUID id,
        long rows,
        List<Integer> segmentCounts,
        List<Long> fragmentBytes,
        List<ColumnStatistics> statistics,
        List<Deletion> deletions) {
    public Part {
        deletions = List.copyOf(deletions);
        segmentCounts = List.copyOf(segmentCounts);
        fragmentBytes = List.copyOf(fragmentBytes);
        statistics = List.copyOf(statistics);
    }

    /// A part whose size is not known.
    public Part(UUID id, long rows, List<Integer> segmentCounts, List<ColumnStatistics> statistics) {
        this(id, rows, segmentCounts, Collections.nCopies(segmentCounts.size(), 0L), statistics, List.of());
    }

    public Part(UUID id, long rows, List<Integer> segmentCounts) {
        this(id, rows, segmentCounts, List.of());
    }

    public long bytes() {
        return fragmentBytes.stream().mapToLong(Long::longValue).sum();
    }

    public boolean holdsBitmaps() {
        return !deletions.isEmpty();
    }

    public boolean deletesFrom(Set<UUID> parts) {
        return deletions.stream().anyMatch(deletion -> parts.contains(deletion.part()));
    }
}
