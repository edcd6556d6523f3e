package dev.mart.engine.window;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Frame;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.expression.Evaluator;
import dev.mart.engine.function.Coercions;
import dev.mart.engine.function.Functions;
import dev.mart.engine.value.TimeZones;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// For one end of a RANGE frame, turns each row's order key into the key at which its frame starts or ends. A NULL
/// limit lies beyond every key: after them if `following`, else before.
record RangeLimits(UnaryOperator<FlatVector> ofKeys, boolean following) {
    static RangeLimits ofGroups(long distance) {
        return new RangeLimits(numbers -> plus((LongVector) numbers, distance), distance > 0);
    }

    /// `amount` is the value of the offset's expression.
    static RangeLimits of(
            SqlType keyType,
            boolean descending,
            Frame.Offset offset,
            Value amount,
            boolean isEnd,
            Function<Expression, Value> constants) {
        if (isNegative(amount, keyType)) {
            throw SqlError.of(
                    SqlState.INVALID_PRECEDING_OR_FOLLOWING_SIZE,
                    "invalid preceding or following size in window function");
        }
        int sign = offset.following() == descending ? -1 : 1;
        boolean isUpper = isEnd != descending;
        UnaryOperator<FlatVector> ofKeys = switch (amount) {
            case Value.Int64(long number) -> keys -> plus((LongVector) keys, sign * number);
            case Value.Float64(double number) -> keys -> plus((DoubleVector) keys, sign * number, isUpper);
            // A frame does not go round the clock, and so has no use for days and months.
            case Value.Interval span
            when keyType.kind() == TypeKind.TIME -> keys -> plus((LongVector) keys, sign * span.micros());
            default -> {
                ZoneId zone = offset.timeZone() != null
                                && constants.apply(offset.timeZone()) instanceof Value.Text(String name)
                        ? TimeZones.ofSetting(name)
                        : ZoneOffset.UTC;
                yield byOperator(
                        sign > 0 ? "+" : "-",
                        keyType,
                        new Expression.Constant(amount, offset.amount().type()),
                        isUpper,
                        zone);
            }
        };
        return new RangeLimits(ofKeys, offset.following());
    }

    private static boolean isNegative(Value amount, SqlType keyType) {
        return switch (amount) {
            case Value.Int64(long number) -> number < 0;
            case Value.Float64(double number) -> number < 0 || Double.isNaN(number);
            case Value.Decimal(BigDecimal number) -> number.signum() < 0;
            case Value.Interval span when keyType.kind() == TypeKind.TIME -> span.micros() < 0;
            default -> ((IntervalVector) FlatVector.repeat(Layout.INTERVAL, amount, 1)).spanDays(0) < 0;
        };
    }

    private static LongVector plus(LongVector keys, long amount) {
        long[] limits = new long[keys.size()];
        boolean[] overflowed = new boolean[keys.size()];
        for (int i = 0; i < limits.length; i++) {
            limits[i] = keys.values()[i] + amount;
            overflowed[i] = limits[i] < keys.values()[i] != amount < 0;
        }
        return new LongVector(limits, overflowed);
    }

    private static DoubleVector plus(DoubleVector keys, double amount, boolean isUpper) {
        // Every number is within an infinite distance of an infinity.
        double everything = isUpper ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        double[] values = keys.values();
        double[] limits = new double[values.length];
        Arrays.setAll(limits, i -> Double.isInfinite(amount) && values[i] == -amount ? everything : values[i] + amount);
        return new DoubleVector(limits, null);
    }

    private static UnaryOperator<FlatVector> byOperator(
            String operator, SqlType keyType, Expression amount, boolean isUpper, ZoneId zone) {
        Expression limit = call(operator, new Expression.ColumnRef(0, keyType), amount, zone);
        if (keyType.kind() == TypeKind.DATE) {
            // A limit within a day is rounded inwards, to the first or last date that the frame holds.
            Value inwards = new Value.Interval(0, 0, isUpper ? 0 : IntervalVector.MICROS_PER_DAY - 1);
            limit = Coercions.cast(
                    call("+", limit, new Expression.Constant(inwards, SqlType.INTERVAL), zone),
                    SqlType.DATE,
                    true,
                    zone);
        }
        Evaluator evaluator = Evaluator.of(limit);
        return keys -> evaluator.evaluate(new Batch(List.of(keys), keys.size())).flatten();
    }

    private static Expression call(String operator, Expression left, Expression right, ZoneId zone) {
        return Functions.call(
                Functions.resolve(operator, List.of(left.type(), right.type())).orElseThrow(),
                List.of(left, right),
                zone);
    }
}
