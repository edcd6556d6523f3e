package dev.mart.engine.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Builds a [DoubleVector].
public final class DoubleBuilder extends VectorBuilder {
    private double[] values;

    public DoubleBuilder(int expectedRows) {
        super(expectedRows);
        values = new double[expectedRows];
    }

    public void appendDouble(double value) {
        int row = claim(1);
        values[row] = value;
    }

    @Override
    void resize(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    void copy(FlatVector source, int first) {
        System.arraycopy(((DoubleVector) source).values(), 0, values, first, source.size());
    }

    @Override
    FlatVector wrap(int length, boolean @Nullable [] nulls) {
        return new DoubleVector(length == values.length ? values : Arrays.copyOf(values, length), nulls);
    }
}
