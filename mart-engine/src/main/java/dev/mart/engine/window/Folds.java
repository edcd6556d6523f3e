package dev.mart.engine.window;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.aggregate.Comoments;
import dev.mart.engine.vector.DoubleBuilder;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalBuilder;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongBuilder;
import dev.mart.engine.vector.ValueOrder;
import dev.mart.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// The aggregates that can run over a frame.
final class Folds {
    private Folds() {}

    static Fold of(AggregateCall call, int slots) {
        List<Integer> arguments = call.arguments();
        SqlType result = call.result().type();
        return switch (call.kind()) {
            case COUNT -> new Count(arguments.isEmpty() ? Count.ALL_ROWS : arguments.getFirst(), new long[slots]);
            case SUM ->
                switch (result.layout()) {
                    case DOUBLE ->
                        new FloatSum(
                                arguments.getFirst(),
                                result.kind() == TypeKind.REAL,
                                new double[slots],
                                new boolean[slots]);
                    case INTERVAL -> new IntervalSum(arguments.getFirst(), new long[slots * IntervalSum.FIELDS]);
                    default -> new ExactSumFold(arguments.getFirst(), slots);
                };
            case MIN, MAX ->
                new Extreme(
                        arguments.getFirst(),
                        call.kind() == AggregateCall.Kind.MAX,
                        new FlatVector[slots],
                        new int[slots]);
            case COMOMENT -> new Comoment(arguments.getFirst(), arguments.get(1), new Comoments(slots));
            case STRING_AGG -> new StringFold(arguments.getFirst(), arguments.getLast(), slots);
            case COMOMENT_MERGE,
                    APPROX_COUNT_DISTINCT,
                    APPROX_COUNT_DISTINCT_MERGE,
                    PERCENTILE_CONT,
                    PERCENTILE_DISC,
                    MODE ->
                throw SqlError.unsupported(call.kind().name().toLowerCase(Locale.ROOT) + " as a window function");
        };
    }

    private record Count(int column, long[] counts) implements Fold {
        static final int ALL_ROWS = -1;

        @Override
        public void clear(int slot) {
            counts[slot] = 0;
        }

        @Override
        public void add(int slot, FlatVector[] columns, int row) {
            counts[slot] += column == ALL_ROWS || !columns[column].isNull(row) ? 1 : 0;
        }

        @Override
        public void merge(int slot, int other) {
            counts[slot] += counts[other];
        }

        @Override
        public void appendResult(int slot, VectorBuilder results) {
            ((LongBuilder) results).appendLong(counts[slot]);
        }
    }

    private record FloatSum(int column, boolean real, double[] sums, boolean[] seen) implements Fold {
        @Override
        public void clear(int slot) {
            seen[slot] = false;
        }

        @Override
        public void add(int slot, FlatVector[] columns, int row) {
            DoubleVector values = (DoubleVector) columns[column];
            if (!values.isNull(row)) {
                add(slot, values.values()[row]);
            }
        }

        @Override
        public void merge(int slot, int other) {
            if (seen[other]) {
                add(slot, sums[other]);
            }
        }

        private void add(int slot, double value) {
            double sum = seen[slot] ? sums[slot] + value : value;
            sum = real ? (float) sum : sum;
            if (Double.isInfinite(sum) && Double.isFinite(value) && Double.isFinite(sums[slot])) {
                throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
            }
            sums[slot] = sum;
            seen[slot] = true;
        }

        @Override
        public void appendResult(int slot, VectorBuilder results) {
            if (seen[slot]) {
                ((DoubleBuilder) results).appendDouble(sums[slot]);
            } else {
                results.appendNull();
            }
        }
    }

    /// Each slot has a count, months, days and microseconds.
    private record IntervalSum(int column, long[] fields) implements Fold {
        static final int FIELDS = 4;

        @Override
        public void clear(int slot) {
            Arrays.fill(fields, slot * FIELDS, (slot + 1) * FIELDS, 0);
        }

        @Override
        public void add(int slot, FlatVector[] columns, int row) {
            IntervalVector values = (IntervalVector) columns[column];
            if (!values.isNull(row)) {
                add(slot * FIELDS, 1, values.months()[row], values.days()[row], values.micros()[row]);
            }
        }

        @Override
        public void merge(int slot, int other) {
            int from = other * FIELDS;
            add(slot * FIELDS, fields[from], fields[from + 1], fields[from + 2], fields[from + 3]);
        }

        private void add(int at, long count, long months, long days, long micros) {
            try {
                fields[at] += count;
                fields[at + 1] = Math.toIntExact(fields[at + 1] + months);
                fields[at + 2] = Math.toIntExact(fields[at + 2] + days);
                fields[at + 3] = Math.addExact(fields[at + 3], micros);
            } catch (ArithmeticException e) {
                throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "interval out of range")
                        .causedBy(e);
            }
        }

        @Override
        public void appendResult(int slot, VectorBuilder results) {
            int at = slot * FIELDS;
            if (fields[at] > 0) {
                ((IntervalBuilder) results).appendInterval((int) fields[at + 1], (int) fields[at + 2], fields[at + 3]);
            } else {
                results.appendNull();
            }
        }
    }

    /// Each slot points at the best value so far. Of equal values the later wins, as in PostgreSQL.
    private record Extreme(
            int column, boolean greatest, @Nullable FlatVector[] vectors, int[] rows) implements Fold {
        @Override
        public void clear(int slot) {
            vectors[slot] = null;
        }

        @Override
        public void add(int slot, FlatVector[] columns, int row) {
            if (!columns[column].isNull(row)) {
                offer(slot, columns[column], row);
            }
        }

        @Override
        public void merge(int slot, int other) {
            FlatVector vector = vectors[other];
            if (vector != null) {
                offer(slot, vector, rows[other]);
            }
        }

        private void offer(int slot, FlatVector vector, int row) {
            FlatVector best = vectors[slot];
            int order = best == null ? 0 : ValueOrder.compare(vector, row, best, rows[slot]);
            if (greatest ? order >= 0 : order <= 0) {
                vectors[slot] = vector;
                rows[slot] = row;
            }
        }

        @Override
        public void detach(int slot) {
            FlatVector best = vectors[slot];
            if (best != null) {
                vectors[slot] = FlatVector.of(best.layout(), List.of(best.valueAt(rows[slot])));
                rows[slot] = 0;
            }
        }

        @Override
        public void appendResult(int slot, VectorBuilder results) {
            FlatVector best = vectors[slot];
            if (best == null) {
                results.appendNull();
            } else {
                results.appendRow(best, rows[slot]);
            }
        }
    }

    private record Comoment(int xColumn, int yColumn, Comoments states) implements Fold {
        @Override
        public void clear(int slot) {
            states.clear(slot);
        }

        @Override
        public void add(int slot, FlatVector[] columns, int row) {
            if (!columns[xColumn].isNull(row)) {
                states.add(
                        slot,
                        ((DoubleVector) columns[xColumn]).values()[row],
                        ((DoubleVector) columns[yColumn]).values()[row]);
            }
        }

        @Override
        public void merge(int slot, int other) {
            states.merge(slot, states, other);
        }

        @Override
        public void appendResult(int slot, VectorBuilder results) {
            states.appendResult(slot, (DoubleBuilder) results);
        }
    }
}
