package dev.mart.engine.aggregate;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;

/// The least or the greatest of integers, booleans or times.
final class IntegerExtreme implements Accumulator {
    private final int column;
    /// All ones for the greatest: flipping every bit reverses the order, so one loop finds both.
    private final long flip;
    private long[] least = new long[0];
    private final FilledGroups started;

    IntegerExtreme(int column, boolean greatest, FilledGroups started) {
        this.started = started;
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
        Coding.Distances numbers = Accumulator.numbersOf(input.column(column));
        if (least.length == 1 && numbers != null && least[0] <= best(numbers.bounds())) {
            started.add(groups, null);
            return;
        }
        LongVector integers = (LongVector) input.column(column).flatten();
        long[] values = integers.values();
        boolean[] nulls = integers.nulls();
        started.add(groups, nulls);
        if (least.length == 1) {
            least[0] = Math.min(least[0], best(Bounds.of(values, nulls)));
            return;
        }
        for (int i = 0; i < groups.length; i++) {
            if (nulls == null || !nulls[i]) {
                least[groups[i]] = Math.min(least[groups[i]], values[i] ^ flip);
            }
        }
    }

    private long best(Bounds bounds) {
        return flip == 0 ? bounds.min() : ~bounds.max();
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
