package dev.mart.engine.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Builds a [LongVector].
public final class LongBuilder extends VectorBuilder {
    private long[] values;

    public LongBuilder(int expectedRows) {
        super(expectedRows);
        values = new long[expectedRows];
    }

    public void appendLong(long value) {
        int row = claim(1);
        values[row] = value;
    }

    @Override
    void resize(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    void copy(FlatVector source, int first) {
        System.arraycopy(((LongVector) source).values(), 0, values, first, source.size());
    }

    @Override
    void gather(FlatVector source, int[] rows, int first) {
        Rows.gather(((LongVector) source).values(), rows, values, first);
    }

    @Override
    FlatVector wrap(int length, boolean @Nullable [] nulls) {
        return new LongVector(length == values.length ? values : Arrays.copyOf(values, length), nulls);
    }
}
