package dev.mart.engine.vector;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import org.jspecify.annotations.Nullable;

/// INTERVAL values. As in PostgreSQL the three parts are kept apart, though a month equals 30 days in a comparison.
public record IntervalVector(int[] months, int[] days, long[] micros, boolean @Nullable [] nulls)
        implements FlatVector {
    public static final long MICROS_PER_DAY = 86_400_000_000L;
    public static final int DAYS_PER_MONTH = 30;

    @Override
    public int size() {
        return micros.length;
    }

    @Override
    public Layout layout() {
        return Layout.INTERVAL;
    }

    /// The whole days of the row's span, rounded down.
    public long spanDays(int row) {
        return (long) months[row] * DAYS_PER_MONTH + days[row] + Math.floorDiv(micros[row], MICROS_PER_DAY);
    }

    /// What the row's span has beyond [#spanDays].
    public long spanMicros(int row) {
        return Math.floorMod(micros[row], MICROS_PER_DAY);
    }

    public int compare(int row, IntervalVector other, int otherRow) {
        int order = Long.compare(spanDays(row), other.spanDays(otherRow));
        return order != 0 ? order : Long.compare(spanMicros(row), other.spanMicros(otherRow));
    }

    @Override
    public Value valueAt(int row) {
        return isNull(row) ? Value.NULL : new Value.Interval(months[row], days[row], micros[row]);
    }

    @Override
    public IntervalVector select(int[] rows, int count) {
        return new IntervalVector(
                Rows.gather(months, rows, count, 0),
                Rows.gather(days, rows, count, 0),
                Rows.gather(micros, rows, count),
                Nulls.select(nulls, rows, count));
    }

    @Override
    public long retainedBytes() {
        return 16L * micros.length + Nulls.retainedBytes(nulls);
    }
}
