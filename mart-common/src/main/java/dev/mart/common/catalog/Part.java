package dev.mart.common.catalog;

import java.util.List;
import java.util.UUID;

/// Everything that one write added to one table. `segmentCounts` has an entry for each fragment, or a single one for a
/// dimension, so that a node can tell which segments it lacks.
public record Part(UUID id, long rows, List<Integer> segmentCounts) {
    public Part {
        segmentCounts = List.copyOf(segmentCounts);
    }
}
