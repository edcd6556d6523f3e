package dev.mart.engine.aggregate;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// Sums intervals, part by part.
final class IntervalSum implements Accumulator {
    private static final int BYTES_PER_GROUP = 40;

    private final int column;
    private final List<Value> sums = new ArrayList<>();

    IntervalSum(int column) {
        this.column = column;
    }

    @Override
    public void grow(int groups) {
        sums.addAll(Collections.nCopies(Math.max(0, groups - sums.size()), Value.NULL));
    }

    @Override
    public void add(int[] groups, Batch input) {
        Vector values = input.column(column);
        for (int i = 0; i < groups.length; i++) {
            if (values.valueAt(i) instanceof Value.Interval value) {
                sums.set(groups[i], sums.get(groups[i]) instanceof Value.Interval sum ? plus(sum, value) : value);
            }
        }
    }

    private static Value plus(Value.Interval sum, Value.Interval value) {
        try {
            return new Value.Interval(
                    Math.addExact(sum.months(), value.months()),
                    Math.addExact(sum.days(), value.days()),
                    Math.addExact(sum.micros(), value.micros()));
        } catch (ArithmeticException overflow) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "interval out of range")
                    .causedBy(overflow);
        }
    }

    @Override
    public Vector results(int from, int to) {
        return FlatVector.of(Layout.INTERVAL, sums.subList(from, to));
    }

    @Override
    public long retainedBytes() {
        return (long) BYTES_PER_GROUP * sums.size();
    }
}
