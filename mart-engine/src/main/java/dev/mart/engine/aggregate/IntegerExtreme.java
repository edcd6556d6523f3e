package dev.mart.engine.aggregate;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;

/// The least or the greatest of integers, booleans or times.
final class IntegerExtreme implements Accumulator {
    private final int column;
    /// All ones for the greatest: flipping every bit reverses the order, so one loop finds both.
    private final long flip;
    private long[] least = new long[0];
    private boolean[] started = new boolean[0];

    IntegerExtreme(int column, boolean greatest) {
        this.column = column;
        flip = greatest ? -1 : 0;
    }

    @Override
    public void grow(int groups) {
        int length = least.length;
        if (groups > length) {
            least = Arrays.copyOf(least, Accumulator.grownLength(length, groups));
            started = Arrays.copyOf(started, least.length);
            Arrays.fill(least, length, least.length, Long.MAX_VALUE);
        }
    }

    @Override
    public void add(int[] groups, Batch input) {
        LongVector integers = (LongVector) input.column(column).flatten();
        long[] values = integers.values();
        boolean[] nulls = integers.nulls();
        for (int i = 0; i < groups.length; i++) {
            if (nulls == null || !nulls[i]) {
                least[groups[i]] = Math.min(least[groups[i]], values[i] ^ flip);
                started[groups[i]] = true;
            }
        }
    }

    @Override
    public Vector results(int from, int to) {
        return new LongVector(
                Arrays.stream(least, from, to).map(value -> value ^ flip).toArray(), Nulls.unless(started, from, to));
    }

    @Override
    public long retainedBytes() {
        return (Long.BYTES + 1L) * least.length;
    }
}
