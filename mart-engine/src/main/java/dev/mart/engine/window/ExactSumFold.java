package dev.mart.engine.window;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.DecimalBuilder;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongBuilder;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.VectorBuilder;
import java.math.BigDecimal;

/// Sums integers or decimals: in a long while they share a scale and fit, and beyond that in a `BigDecimal`.
final class ExactSumFold implements Fold {
    private static final int EMPTY = -1;
    private static final int WIDE = -2;

    private final int column;
    private final long[] unscaled;

    /// The scale of each slot's `unscaled`, or [#EMPTY], or [#WIDE].
    private final int[] scales;
    private final BigDecimal[] wide;

    ExactSumFold(int column, int slots) {
        this.column = column;
        unscaled = new long[slots];
        scales = new int[slots];
        wide = new BigDecimal[slots];
    }

    @Override
    public void clear(int slot) {
        scales[slot] = EMPTY;
    }

    @Override
    public void add(int slot, FlatVector[] columns, int row) {
        FlatVector values = columns[column];
        if (values.isNull(row)) {
            return;
        }
        if (values instanceof LongVector integers) {
            add(slot, integers.values()[row], 0);
        } else if (values instanceof DecimalVector decimals) {
            add(slot, decimals.unscaled()[row], decimals.scale());
        } else {
            addWide(slot, BigDecimalVector.decimalAt(values, row));
        }
    }

    @Override
    public void merge(int slot, int other) {
        if (scales[other] == WIDE) {
            addWide(slot, wide[other]);
        } else if (scales[other] != EMPTY) {
            add(slot, unscaled[other], scales[other]);
        }
    }

    @Override
    public void appendResult(int slot, VectorBuilder results) {
        if (scales[slot] == EMPTY) {
            results.appendNull();
        } else if (results instanceof LongBuilder integers) {
            integers.appendLong(scales[slot] == WIDE ? toBigint(wide[slot]) : unscaled[slot]);
        } else if (scales[slot] == WIDE) {
            ((DecimalBuilder) results).appendDecimal(wide[slot]);
        } else {
            ((DecimalBuilder) results).appendUnscaled(unscaled[slot], scales[slot]);
        }
    }

    private void add(int slot, long value, int scale) {
        long sum = unscaled[slot] + value;
        boolean overflows = ((sum ^ value) & (sum ^ unscaled[slot])) < 0;
        if (scales[slot] == EMPTY) {
            unscaled[slot] = value;
            scales[slot] = scale;
        } else if (scales[slot] == scale && !overflows) {
            unscaled[slot] = sum;
        } else {
            addWide(slot, BigDecimal.valueOf(value, scale));
        }
    }

    private void addWide(int slot, BigDecimal value) {
        wide[slot] = switch (scales[slot]) {
            case EMPTY -> value;
            case WIDE -> wide[slot].add(value);
            default -> BigDecimal.valueOf(unscaled[slot], scales[slot]).add(value);
        };
        scales[slot] = WIDE;
    }

    private static long toBigint(BigDecimal sum) {
        if (sum.unscaledValue().bitLength() >= Long.SIZE) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "bigint out of range");
        }
        return sum.longValue();
    }
}
