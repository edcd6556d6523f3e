package dev.mart.engine.window;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import java.util.Arrays;
import java.util.List;

/// Consecutive rows of a span, from its row number `first`. The numbers rise by one at each new partition, and at
/// each new group of peers.
record Page(int first, FlatVector[] columns, long[] partitionNumbers, long[] peerNumbers) {
    /// Takes a batch whose last two columns are the numbers.
    static Page of(int first, Batch numbered) {
        FlatVector[] columns = new FlatVector[numbered.columns().size() - 2];
        Arrays.setAll(columns, i -> numbered.column(i).flatten());
        return new Page(
                first,
                columns,
                ((LongVector) numbered.column(columns.length)).values(),
                ((LongVector) numbered.column(columns.length + 1)).values());
    }

    int size() {
        return peerNumbers.length;
    }

    int end() {
        return first + size();
    }

    Batch rows() {
        return new Batch(List.of(columns), size());
    }
}
