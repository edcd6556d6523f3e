package dev.mart.engine.aggregate;

import static java.util.Objects.requireNonNull;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.expression.Evaluator;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.ValueOrder;
import dev.mart.engine.vector.VectorBuilder;
import java.util.List;
import java.util.OptionalDouble;

/// The aggregates that an [OrderedAggregate] can run.
final class OrderedReaders {
    private OrderedReaders() {}

    static OrderedAggregate.Reader percentileDisc(Layout layout) {
        return eachGroup(layout, (values, count, results) -> {
            OptionalDouble fraction = fraction(values);
            if (fraction.isPresent()) {
                appendValue(values, Math.max(0, (long) Math.ceil(fraction.getAsDouble() * count) - 1), results);
            } else {
                results.appendNull();
            }
        });
    }

    static OrderedAggregate.Reader percentileCont(SqlType type) {
        Evaluator interpolation = interpolation(type);
        return (values, groups) -> {
            VectorBuilder lows = VectorBuilder.of(type.layout(), groups);
            VectorBuilder highs = VectorBuilder.of(type.layout(), groups);
            double[] shares = new double[groups];
            for (int group = 0; group < groups; group++) {
                long count = values.nextGroup();
                OptionalDouble fraction = count == 0 ? OptionalDouble.empty() : fraction(values);
                if (fraction.isPresent()) {
                    double place = fraction.getAsDouble() * (count - 1);
                    appendValue(values, (long) place, lows);
                    appendValue(values, (long) Math.ceil(place), highs);
                    shares[group] = place - Math.floor(place);
                } else {
                    lows.appendNull();
                    highs.appendNull();
                }
            }
            return interpolation.evaluate(
                    new Batch(List.of(lows.build(), highs.build(), new DoubleVector(shares, null)), groups));
        };
    }

    static OrderedAggregate.Reader mode(Layout layout) {
        return eachGroup(layout, (values, count, results) -> {
            FlatVector best = null;
            int bestRow = 0;
            long bestLength = 0;
            for (long start = 0, end; start < count; start = end) {
                int row = values.moveTo(start);
                FlatVector run = values.argument(0);
                for (end = start + 1; end < count; end++) {
                    int next = values.moveTo(end);
                    if (ValueOrder.compare(run, row, values.argument(0), next) != 0) {
                        break;
                    }
                }
                if (end - start > bestLength) {
                    best = run;
                    bestRow = row;
                    bestLength = end - start;
                }
            }
            results.appendRow(requireNonNull(best), bestRow);
        });
    }

    static OrderedAggregate.Reader stringAgg() {
        ByteOutput text = new ByteOutput();
        return eachGroup(Layout.TEXT, (values, count, results) -> {
            text.clear();
            for (long index = 0; index < count; index++) {
                int row = values.moveTo(index);
                if (index > 0) {
                    write((TextVector) values.argument(1), row, text);
                }
                write((TextVector) values.argument(0), row, text);
            }
            ((TextBuilder) results).appendBytes(text.bytes(), 0, text.size());
        });
    }

    private interface GroupReader {
        /// Appends the result of a group that has `count` rows, at least one.
        void read(GroupValues values, long count, VectorBuilder results);
    }

    private static OrderedAggregate.Reader eachGroup(Layout layout, GroupReader reader) {
        return (values, groups) -> {
            VectorBuilder results = VectorBuilder.of(layout, groups);
            for (int group = 0; group < groups; group++) {
                long count = values.nextGroup();
                if (count == 0) {
                    results.appendNull();
                } else {
                    reader.read(values, count, results);
                }
            }
            return results.build();
        };
    }

    private static OptionalDouble fraction(GroupValues values) {
        int row = values.moveTo(0);
        if (!(values.argument(1).valueAt(row) instanceof Value.Float64(double fraction))) {
            return OptionalDouble.empty();
        }
        if (!(fraction >= 0 && fraction <= 1)) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "percentile value %s is not between 0 and 1",
                    Double.toString(fraction).replaceFirst("\\.0$", ""));
        }
        return OptionalDouble.of(fraction);
    }

    /// `low + (high - low) * share`, but only `low` if that is the answer, as it may be infinite.
    private static Evaluator interpolation(SqlType type) {
        Expression low = new Expression.ColumnRef(0, type);
        Expression high = new Expression.ColumnRef(1, type);
        Expression share = new Expression.ColumnRef(2, SqlType.DOUBLE);
        Expression gap = new Expression.Call("-", List.of(high, low), type);
        Expression between =
                new Expression.Call("+", List.of(low, new Expression.Call("*", List.of(gap, share), type)), type);
        Expression isLow = new Expression.Comparison(
                ComparisonOperator.EQUAL, share, new Expression.Constant(Value.of(0.0), SqlType.DOUBLE));
        return Evaluator.of(new Expression.Case(List.of(new Expression.When(isLow, low)), between, type));
    }

    private static void appendValue(GroupValues values, long index, VectorBuilder results) {
        int row = values.moveTo(index);
        results.appendRow(values.argument(0), row);
    }

    private static void write(TextVector source, int row, ByteOutput text) {
        if (!source.isNull(row)) {
            text.write(source.bytes(), source.starts()[row], source.ends()[row]);
        }
    }
}
