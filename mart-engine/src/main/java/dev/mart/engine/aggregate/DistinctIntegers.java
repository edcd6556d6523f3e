package dev.mart.engine.aggregate;

import com.google.common.math.IntMath;
import com.google.common.primitives.Booleans;
import dev.mart.common.type.SqlType;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;

/// As [DistinctRows], for one integer argument and one group. Small integers, as ids mostly are, take a bit each,
/// as far as there is memory to spare.
final class DistinctIntegers implements Accumulator {
    private static final int MAX_BITS = 1 << 28;

    private final int column;
    private final Accumulator target;
    private final DistinctRows others;
    private final MemoryBudget memory;
    private long[] seen = new long[0];

    /// The integers from here on go to `others`, so it never rises.
    private long maxBits = MAX_BITS;

    DistinctIntegers(int column, List<SqlType> inputTypes, Accumulator target, MemoryBudget memory) {
        this.memory = memory;
        this.column = column;
        this.target = target;
        others = new DistinctRows(List.of(column), inputTypes, target);
    }

    @Override
    public void grow(int groups) {
        others.grow(groups);
    }

    @Override
    public void add(int[] groups, Batch input) {
        LongVector integers = (LongVector) input.column(column).flatten();
        long[] values = integers.values();
        int[] firstRows = new int[values.length];
        int firsts = 0;
        boolean[] isOther = new boolean[values.length];
        for (int row = 0; row < values.length; row++) {
            long value = values[row];
            if (value < 0
                    || value >= maxBits
                    || integers.isNull(row)
                    || (value / Long.SIZE >= seen.length && !tryReach(value))) {
                isOther[row] = true;
                continue;
            }
            int word = (int) (value / Long.SIZE);
            firstRows[firsts] = row;
            firsts += (int) (~seen[word] >>> value) & 1;
            seen[word] |= 1L << value;
        }
        target.add(new int[firsts], input.select(firstRows, firsts));
        if (Booleans.contains(isOther, true)) {
            int[] rows = Rows.where(isOther, true);
            others.add(new int[rows.length], input.keep(rows));
        }
    }

    private boolean tryReach(long value) {
        int words = IntMath.ceilingPowerOfTwo((int) (value / Long.SIZE) + 1);
        if (!memory.tryResize((long) Long.BYTES * words)) {
            maxBits = (long) Long.SIZE * seen.length;
            return false;
        }
        seen = Arrays.copyOf(seen, words);
        return true;
    }

    @Override
    public Vector results(int from, int to) {
        return others.results(from, to);
    }

    @Override
    public long retainedBytes() {
        return others.retainedBytes();
    }

    @Override
    public void close() {
        memory.close();
        others.close();
    }
}
