package dev.mart.engine.aggregate;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;

/// The least or the greatest of integers, booleans or times.
final class IntegerExtreme implements Accumulator {
    private final int column;
    /// All ones for the greatest: flipping every bit reverses the order, so one loop finds both.
    private final long flip;
    private long[] least = new long[0];
    private final FilledGroups started = new FilledGroups();

    IntegerExtreme(int column, boolean greatest) {
        this.column = column;
        flip = greatest ? -1 : 0;
    }

    @Override
    public void grow(int groups) {
        started.grow(groups);
        int length = least.length;
        if (groups > length) {
            least = Arrays.copyOf(least, Accumulator.grownLength(length, groups));
            Arrays.fill(least, length, least.length, Long.MAX_VALUE);
        }
    }

    @Override
    public void add(int[] groups, Batch input) {
        LongVector integers = (LongVector) input.column(column).flatten();
        long[] values = integers.values();
        boolean[] nulls = integers.nulls();
        started.add(groups, nulls);
        if (least.length == 1) {
            Bounds bounds = Bounds.of(values, nulls);
            least[0] = Math.min(least[0], flip == 0 ? bounds.min() : ~bounds.max());
            return;
        }
        for (int i = 0; i < groups.length; i++) {
            if (nulls == null || !nulls[i]) {
                least[groups[i]] = Math.min(least[groups[i]], values[i] ^ flip);
            }
        }
    }

    @Override
    public Vector results(int from, int to) {
        return new LongVector(
                Arrays.stream(least, from, to).map(value -> value ^ flip).toArray(), started.nulls(from, to));
    }

    @Override
    public long retainedBytes() {
        return (Long.BYTES + 1L) * least.length;
    }
}
