package dev.mart.engine.aggregate;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Counts the rows where `column` is not NULL, or with no column all rows.
final class Count implements Accumulator {
    private final @Nullable Integer column;
    private long[] counts = new long[0];

    Count(@Nullable Integer column) {
        this.column = column;
    }

    @Override
    public void grow(int groups) {
        if (groups > counts.length) {
            counts = Arrays.copyOf(counts, Accumulator.grownLength(counts.length, groups));
        }
    }

    @Override
    public void add(int[] groups, Batch input) {
        boolean[] nulls = column == null || Accumulator.numbersOf(input.column(column)) != null
                ? null
                : input.column(column).flatten().nulls();
        if (nulls != null) {
            for (int i = 0; i < groups.length; i++) {
                counts[groups[i]] += nulls[i] ? 0 : 1;
            }
        } else if (counts.length == 1) {
            counts[0] += groups.length;
        } else {
            for (int group : groups) {
                counts[group]++;
            }
        }
    }

    @Override
    public Vector results(int from, int to) {
        return new LongVector(Arrays.copyOfRange(counts, from, to), null);
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * counts.length;
    }
}
