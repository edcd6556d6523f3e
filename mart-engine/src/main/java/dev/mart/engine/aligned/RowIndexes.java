package dev.mart.engine.aligned;

import static java.util.Objects.requireNonNullElse;

import dev.mart.engine.segment.RowIndex;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.concurrent.atomic.AtomicLong;

/// Accounts for the indexes of aligned columns. One saves far less time for its size than a column does, so they
/// live in the room that the columns leave.
final class RowIndexes {
    /// The bytes of each one's index, oldest first.
    private final SequencedMap<AlignedColumn, Long> indexed = new LinkedHashMap<>();

    private final AtomicLong usedBytes = new AtomicLong();

    long usedBytes() {
        return usedBytes.get();
    }

    synchronized void add(AlignedColumn column, RowIndex index) {
        remove(column);
        column.index = index;
        indexed.put(column, index.retainedBytes());
        usedBytes.addAndGet(index.retainedBytes());
    }

    synchronized void remove(AlignedColumn column) {
        column.index = null;
        usedBytes.addAndGet(-requireNonNullElse(indexed.remove(column), 0L));
    }

    synchronized void shrinkTo(long bytes) {
        while (usedBytes() > bytes && !indexed.isEmpty()) {
            remove(indexed.firstEntry().getKey());
        }
    }
}
