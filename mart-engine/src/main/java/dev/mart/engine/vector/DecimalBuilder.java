package dev.mart.engine.vector;

import com.google.common.primitives.Booleans;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Builds a [DecimalVector] while the values share one scale and fit 64 bits, and a [BigDecimalVector] from then on.
public final class DecimalBuilder extends VectorBuilder {
    private static final int NO_SCALE_YET = -1;

    private long[] unscaled;
    private int scale = NO_SCALE_YET;
    private BigDecimal @Nullable [] wide;

    public DecimalBuilder(int expectedRows) {
        super(expectedRows);
        unscaled = new long[expectedRows];
    }

    public void appendUnscaled(long value, int valueScale) {
        int row = claim(1);
        if (staysCompact(valueScale)) {
            unscaled[row] = value;
        } else {
            widen()[row] = BigDecimal.valueOf(value, valueScale);
        }
    }

    public void appendDecimal(BigDecimal value) {
        store(claim(1), value.scale() < 0 ? value.setScale(0) : value);
    }

    @Override
    void copy(FlatVector source, int first) {
        if (source instanceof DecimalVector compact && hasValue(compact) && staysCompact(compact.scale())) {
            System.arraycopy(compact.unscaled(), 0, unscaled, first, compact.size());
            return;
        }
        for (int i = 0; i < source.size(); i++) {
            if (!source.isNull(i)) {
                store(first + i, BigDecimalVector.decimalAt(source, i));
            }
        }
    }

    @Override
    void gather(FlatVector source, int[] rows, int first) {
        if (source instanceof DecimalVector compact && wide == null && compact.scale() == scale) {
            Rows.gather(compact.unscaled(), rows, unscaled, first);
        } else {
            super.gather(source, rows, first);
        }
    }

    @Override
    public void clear() {
        super.clear();
        unscaled = wide == null ? unscaled : new long[wide.length];
        wide = null;
        scale = NO_SCALE_YET;
    }

    /// A vector of NULLs alone says nothing about the scale.
    private static boolean hasValue(FlatVector values) {
        boolean[] nulls = values.nulls();
        return values.size() > 0 && (nulls == null || Booleans.contains(nulls, false));
    }

    private void store(int row, BigDecimal value) {
        BigInteger digits = wide == null ? value.unscaledValue() : null;
        if (digits != null && digits.bitLength() < Long.SIZE && staysCompact(value.scale())) {
            unscaled[row] = digits.longValue();
        } else {
            widen()[row] = value;
        }
    }

    private boolean staysCompact(int valueScale) {
        if (scale == NO_SCALE_YET) {
            scale = valueScale;
        }
        return wide == null && scale == valueScale;
    }

    private BigDecimal[] widen() {
        if (wide == null) {
            wide = BigDecimalVector.of(wrap(unscaled.length, null)).values();
            unscaled = new long[0];
        }
        return wide;
    }

    @Override
    void resize(int capacity) {
        if (wide == null) {
            unscaled = Arrays.copyOf(unscaled, capacity);
        } else {
            int filled = wide.length;
            wide = Arrays.copyOf(wide, capacity);
            Arrays.fill(wide, filled, capacity, BigDecimal.ZERO);
        }
    }

    @Override
    FlatVector wrap(int length, boolean @Nullable [] nulls) {
        if (wide != null) {
            return new BigDecimalVector(length == wide.length ? wide : Arrays.copyOf(wide, length), nulls);
        }
        long[] values = length == unscaled.length ? unscaled : Arrays.copyOf(unscaled, length);
        return new DecimalVector(values, Math.max(scale, 0), nulls);
    }
}
