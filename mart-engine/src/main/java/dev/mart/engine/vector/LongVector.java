package dev.mart.engine.vector;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import org.jspecify.annotations.Nullable;

/// Booleans, integers, dates and timestamps.
public record LongVector(long[] values, boolean @Nullable [] nulls) implements FlatVector {
    @Override
    public int size() {
        return values.length;
    }

    @Override
    public Layout layout() {
        return Layout.LONG;
    }

    @Override
    public Value valueAt(int row) {
        return isNull(row) ? Value.NULL : Value.of(values[row]);
    }

    @Override
    public LongVector select(int[] rows, int count) {
        return new LongVector(Rows.gather(values, rows, count), Nulls.select(nulls, rows, count));
    }

    @Override
    public long retainedBytes() {
        return 8L * values.length + Nulls.retainedBytes(nulls);
    }
}
