package dev.mart.engine.aggregate;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import java.util.Iterator;
import java.util.List;

/// Walks forwards through rows that are sorted by group. Their first columns are an aggregate's arguments.
final class GroupValues {
    private final Iterator<Batch> batches;
    private final long[] counts;
    private int nextGroup;
    private long groupStart;
    private long groupEnd;
    private Batch batch = new Batch(List.of(), 0);
    private long batchStart;

    GroupValues(Iterator<Batch> batches, long[] counts) {
        this.batches = batches;
        this.counts = counts;
    }

    /// Moves on to the next group, and returns how many rows it has.
    long nextGroup() {
        groupStart = groupEnd;
        groupEnd += counts[nextGroup++];
        return groupEnd - groupStart;
    }

    /// Moves on to the group's row number `index`, and returns its row in the vectors that [#argument] then gives.
    int moveTo(long index) {
        while (groupStart + index >= batchStart + batch.size()) {
            batchStart += batch.size();
            batch = batches.next();
        }
        return (int) (groupStart + index - batchStart);
    }

    FlatVector argument(int position) {
        return batch.column(position).flatten();
    }
}
