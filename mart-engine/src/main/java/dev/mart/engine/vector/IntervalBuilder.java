package dev.mart.engine.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Builds an [IntervalVector].
public final class IntervalBuilder extends VectorBuilder {
    private int[] months;
    private int[] days;
    private long[] micros;

    public IntervalBuilder(int expectedRows) {
        super(expectedRows);
        months = new int[expectedRows];
        days = new int[expectedRows];
        micros = new long[expectedRows];
    }

    public void appendInterval(int monthPart, int dayPart, long microPart) {
        int row = claim(1);
        months[row] = monthPart;
        days[row] = dayPart;
        micros[row] = microPart;
    }

    @Override
    void resize(int capacity) {
        months = Arrays.copyOf(months, capacity);
        days = Arrays.copyOf(days, capacity);
        micros = Arrays.copyOf(micros, capacity);
    }

    @Override
    void copy(FlatVector source, int first) {
        IntervalVector intervals = (IntervalVector) source;
        System.arraycopy(intervals.months(), 0, months, first, source.size());
        System.arraycopy(intervals.days(), 0, days, first, source.size());
        System.arraycopy(intervals.micros(), 0, micros, first, source.size());
    }

    @Override
    FlatVector wrap(int length, boolean @Nullable [] nulls) {
        return length == micros.length
                ? new IntervalVector(months, days, micros, nulls)
                : new IntervalVector(
                        Arrays.copyOf(months, length),
                        Arrays.copyOf(days, length),
                        Arrays.copyOf(micros, length),
                        nulls);
    }
}
