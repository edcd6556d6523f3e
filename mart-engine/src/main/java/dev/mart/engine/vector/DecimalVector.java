package dev.mart.engine.vector;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/// The usual form of exact numbers: all have one scale and fit 64 bits. Any DECIMAL column, whatever its declared
/// precision, may come as this in one batch and as a [BigDecimalVector] in the next.
public record DecimalVector(long[] unscaled, int scale, boolean @Nullable [] nulls) implements FlatVector {
    @Override
    public int size() {
        return unscaled.length;
    }

    @Override
    public Layout layout() {
        return Layout.DECIMAL;
    }

    public BigDecimal decimalAt(int row) {
        return BigDecimal.valueOf(unscaled[row], scale);
    }

    @Override
    public Value valueAt(int row) {
        return isNull(row) ? Value.NULL : Value.of(decimalAt(row));
    }

    @Override
    public DecimalVector select(int[] rows, int count) {
        return new DecimalVector(Rows.gather(unscaled, rows, count), scale, Nulls.select(nulls, rows, count));
    }

    @Override
    public long retainedBytes() {
        return 8L * unscaled.length + Nulls.retainedBytes(nulls);
    }
}
