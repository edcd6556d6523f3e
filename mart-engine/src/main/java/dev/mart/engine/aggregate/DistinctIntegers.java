package dev.mart.engine.aggregate;

import com.google.common.math.IntMath;
import com.google.common.primitives.Booleans;
import dev.mart.common.type.SqlType;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;

/// As [DistinctRows], for one integer argument and one group. Small integers, as ids mostly are, take a bit each.
final class DistinctIntegers implements Accumulator {
    private static final int MAX_BITS = 1 << 28;

    private final int column;
    private final Accumulator target;
    private final DistinctRows others;
    private long[] seen = new long[0];

    DistinctIntegers(int column, List<SqlType> inputTypes, Accumulator target) {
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
            if (value < 0 || value >= MAX_BITS || integers.isNull(row)) {
                isOther[row] = true;
                continue;
            }
            int word = (int) (value / Long.SIZE);
            if (word >= seen.length) {
                seen = Arrays.copyOf(seen, IntMath.ceilingPowerOfTwo(word + 1));
            }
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

    @Override
    public Vector results(int from, int to) {
        return others.results(from, to);
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * seen.length + others.retainedBytes();
    }

    @Override
    public void close() {
        others.close();
    }
}
