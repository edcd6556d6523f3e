package dev.mart.engine.vector;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import org.jspecify.annotations.Nullable;

/// REAL and DOUBLE PRECISION values.
public record DoubleVector(double[] values, boolean @Nullable [] nulls) implements FlatVector {
    /// PostgreSQL's order: the zeros are equal, and NaN equals itself and is above everything else.
    public static int compare(double left, double right) {
        return left == right ? 0 : Double.compare(left, right);
    }

    /// A number that is ordered among others as [#compare] orders the values.
    public static long orderedBits(double value) {
        // Adding zero makes -0 positive. Negative numbers sort by the inverse of their magnitude.
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ ((bits >> 63) & Long.MAX_VALUE);
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public Layout layout() {
        return Layout.DOUBLE;
    }

    @Override
    public Value valueAt(int row) {
        return isNull(row) ? Value.NULL : Value.of(values[row]);
    }

    @Override
    public DoubleVector select(int[] rows, int count) {
        double[] selected = new double[count];
        for (int i = 0; i < count; i++) {
            selected[i] = rows[i] < 0 ? 0 : values[rows[i]];
        }
        return new DoubleVector(selected, Nulls.select(nulls, rows, count));
    }

    @Override
    public long retainedBytes() {
        return 8L * values.length + Nulls.retainedBytes(nulls);
    }
}
