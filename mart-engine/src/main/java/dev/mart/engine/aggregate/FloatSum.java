package dev.mart.engine.aggregate;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;

/// Sums floats in double precision.
final class FloatSum implements Accumulator {
    private final int column;
    private final TypeKind result;
    private double[] sums = new double[0];
    private final FilledGroups started;

    FloatSum(int column, TypeKind result, FilledGroups started) {
        this.started = started;
        this.column = column;
        this.result = result;
    }

    @Override
    public void grow(int groups) {
        started.grow(groups);
        int length = sums.length;
        if (groups > length) {
            sums = Arrays.copyOf(sums, Accumulator.grownLength(length, groups));
            // The one start that leaves every first value as it is.
            Arrays.fill(sums, length, sums.length, -0.0);
        }
    }

    @Override
    public void add(int[] groups, Batch input) {
        DoubleVector floats = (DoubleVector) input.column(column).flatten();
        double[] values = floats.values();
        boolean[] nulls = floats.nulls();
        started.add(groups, nulls);
        for (int i = 0; i < groups.length; i++) {
            if (nulls == null || !nulls[i]) {
                double sum = sums[groups[i]] + values[i];
                if (Double.isInfinite(sum) && Double.isFinite(sums[groups[i]]) && Double.isFinite(values[i])) {
                    throw overflow();
                }
                sums[groups[i]] = sum;
            }
        }
    }

    @Override
    public Vector results(int from, int to) {
        double[] totals = Arrays.copyOfRange(sums, from, to);
        for (int i = 0; result == TypeKind.REAL && i < totals.length; i++) {
            if (Double.isFinite(totals[i]) && Float.isInfinite((float) totals[i])) {
                throw overflow();
            }
            totals[i] = (float) totals[i];
        }
        return new DoubleVector(totals, started.nulls(from, to));
    }

    private static SqlError overflow() {
        return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
    }

    @Override
    public long retainedBytes() {
        return (Double.BYTES + 1L) * sums.length;
    }
}
