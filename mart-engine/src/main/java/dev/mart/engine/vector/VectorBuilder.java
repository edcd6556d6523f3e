package dev.mart.engine.vector;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Collects values into a vector that shares no memory with its sources. One thread uses it at a time.
public abstract sealed class VectorBuilder
        permits LongBuilder, DoubleBuilder, DecimalBuilder, TextBuilder, IntervalBuilder {
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 16;

    private boolean @Nullable [] nulls;
    private int capacity;
    private int size;

    VectorBuilder(int capacity) {
        this.capacity = capacity;
    }

    public static VectorBuilder of(Layout layout, int expectedRows) {
        return switch (layout) {
            case LONG -> new LongBuilder(expectedRows);
            case DOUBLE -> new DoubleBuilder(expectedRows);
            case DECIMAL -> new DecimalBuilder(expectedRows);
            case TEXT -> new TextBuilder(expectedRows);
            case INTERVAL -> new IntervalBuilder(expectedRows);
        };
    }

    public final int size() {
        return size;
    }

    public final void appendNull() {
        markNull(claim(1));
    }

    public final void append(Value value) {
        switch (value) {
            case Value.Null _ -> appendNull();
            case Value.Int64(long number) -> ((LongBuilder) this).appendLong(number);
            case Value.Float64(double number) -> ((DoubleBuilder) this).appendDouble(number);
            case Value.Decimal(BigDecimal number) -> ((DecimalBuilder) this).appendDecimal(number);
            case Value.Text(String text) -> ((TextBuilder) this).appendString(text);
            case Value.Interval(int months, int days, long micros) ->
                ((IntervalBuilder) this).appendInterval(months, days, micros);
        }
    }

    public final void appendRow(FlatVector source, int row) {
        if (source.isNull(row)) {
            appendNull();
            return;
        }
        switch (source) {
            case LongVector longs -> ((LongBuilder) this).appendLong(longs.values()[row]);
            case DoubleVector doubles -> ((DoubleBuilder) this).appendDouble(doubles.values()[row]);
            case DecimalVector decimals ->
                ((DecimalBuilder) this).appendUnscaled(decimals.unscaled()[row], decimals.scale());
            case TextVector text ->
                ((TextBuilder) this).appendBytes(text.bytes(), text.starts()[row], text.ends()[row]);
            case BigDecimalVector _, IntervalVector _ -> append(source.valueAt(row));
        }
    }

    public final void appendAll(Vector source) {
        FlatVector flat = source.flatten();
        int first = claim(flat.size());
        boolean[] sourceNulls = flat.nulls();
        for (int i = 0; sourceNulls != null && i < sourceNulls.length; i++) {
            if (sourceNulls[i]) {
                markNull(first + i);
            }
        }
        copy(flat, first);
    }

    /// Appends what `source.select(rows, rows.length)` would hold, most often without making that vector. None of
    /// the rows may be [Vector#NULL_ROW].
    public final void appendRows(Vector source, int[] rows) {
        if (!(source instanceof FlatVector flat)) {
            appendAll(source.select(rows, rows.length));
            return;
        }
        int first = claim(rows.length);
        boolean[] sourceNulls = flat.nulls();
        for (int i = 0; sourceNulls != null && i < rows.length; i++) {
            if (sourceNulls[rows[i]]) {
                markNull(first + i);
            }
        }
        gather(flat, rows, first);
    }

    /// Empties the builder but keeps its arrays, which spoils the vectors that it gave.
    public void clear() {
        size = 0;
        nulls = null;
    }

    /// The values so far, in a vector of their own.
    public final FlatVector build() {
        return wrap(size, nulls == null ? null : Arrays.copyOf(nulls, size));
    }

    /// The values so far, without a copy. The vector's slots from [#size] on mean nothing, and it is only good
    /// until the next append.
    public final FlatVector view() {
        return wrap(capacity, nulls);
    }

    public final long retainedBytes() {
        return view().retainedBytes();
    }

    /// Makes room for `count` more rows, and returns the first of them.
    final int claim(int count) {
        if (count > capacity - size) {
            capacity = grownLength(capacity, (long) size + count);
            resize(capacity);
            nulls = nulls == null ? null : Arrays.copyOf(nulls, capacity);
        }
        size += count;
        return size - count;
    }

    static int grownLength(int length, long needed) {
        if (needed > MAX_ARRAY_LENGTH) {
            throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "a column held in memory exceeds 2 GB");
        }
        return Math.clamp(2L * length, (int) needed, MAX_ARRAY_LENGTH);
    }

    private void markNull(int row) {
        if (nulls == null) {
            nulls = new boolean[capacity];
        }
        nulls[row] = true;
    }

    abstract void resize(int capacity);

    /// Copies all of `source` to the claimed rows that start at `first`.
    abstract void copy(FlatVector source, int first);

    /// Copies the `rows` of `source` to the claimed rows that start at `first`.
    void gather(FlatVector source, int[] rows, int first) {
        copy(source.select(rows, rows.length), first);
    }

    /// A vector of the first `length` slots, which shares the arrays that already have that length.
    abstract FlatVector wrap(int length, boolean @Nullable [] nulls);
}
