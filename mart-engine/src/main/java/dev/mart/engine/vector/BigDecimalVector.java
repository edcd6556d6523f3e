package dev.mart.engine.vector;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The slow form of exact numbers, for those that differ in scale or outgrow 64 bits. No scale is negative.
public record BigDecimalVector(BigDecimal[] values, boolean @Nullable [] nulls) implements FlatVector {
    /// A reference, a `BigDecimal`, and a `BigInteger` of up to 128 bits with its array.
    static final int BYTES_PER_VALUE = 116;

    /// Either form of exact numbers, in this form.
    public static BigDecimalVector of(FlatVector decimals) {
        if (decimals instanceof DecimalVector compact) {
            BigDecimal[] values = new BigDecimal[compact.size()];
            Arrays.setAll(values, compact::decimalAt);
            return new BigDecimalVector(values, compact.nulls());
        }
        return (BigDecimalVector) decimals;
    }

    /// One value from either form of exact numbers.
    public static BigDecimal decimalAt(FlatVector decimals, int row) {
        return decimals instanceof DecimalVector compact
                ? compact.decimalAt(row)
                : ((BigDecimalVector) decimals).values[row];
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public Layout layout() {
        return Layout.DECIMAL;
    }

    @Override
    public Value valueAt(int row) {
        return isNull(row) ? Value.NULL : Value.of(values[row]);
    }

    @Override
    public BigDecimalVector select(int[] rows, int count) {
        BigDecimal[] selected = new BigDecimal[count];
        Arrays.setAll(selected, i -> rows[i] < 0 ? BigDecimal.ZERO : values[rows[i]]);
        return new BigDecimalVector(selected, Nulls.select(nulls, rows, count));
    }

    @Override
    public long retainedBytes() {
        return (long) BYTES_PER_VALUE * values.length + Nulls.retainedBytes(nulls);
    }
}
