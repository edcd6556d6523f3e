package dev.mart.engine.expand;

import com.google.common.math.LongMath;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.expression.Evaluator;
import dev.mart.engine.function.Functions;
import dev.mart.engine.function.Signature;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DecimalBuilder;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongBuilder;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;

/// The values of one `generate_series`.
sealed interface Progression {
    /// Appends the next value, or returns false if there is none.
    boolean appendNext(VectorBuilder values);

    static Progression of(Value start, Value stop, Value step, SqlType type, ZoneId zone) {
        if (step instanceof Value.Decimal(BigDecimal amount)) {
            return new Exact(((Value.Decimal) start).value(), ((Value.Decimal) stop).value(), amount);
        }
        long first = ((Value.Int64) start).value();
        long last = ((Value.Int64) stop).value();
        if (step instanceof Value.Interval interval) {
            // Months differ in length, and so do the days of a time zone.
            boolean even = interval.months() == 0 && (interval.days() == 0 || type.kind() == TypeKind.TIMESTAMP);
            long micros = LongMath.saturatedAdd(
                    LongMath.saturatedMultiply(interval.days(), DateTimes.MICROS_PER_DAY), interval.micros());
            return even && DateTimes.isFinite(first) && DateTimes.isFinite(last)
                    ? new Even(first, last, micros)
                    : new Calendar(first, last, interval, type, zone);
        }
        return new Even(first, last, ((Value.Int64) step).value());
    }

    private static boolean ascends(int stepSign) {
        if (stepSign == 0) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "step size cannot equal zero");
        }
        return stepSign > 0;
    }

    final class Even implements Progression {
        private final long stop;
        private final long step;
        private final boolean ascends;
        private long next;
        private boolean overflowed;

        Even(long start, long stop, long step) {
            this.next = start;
            this.stop = stop;
            this.step = step;
            ascends = ascends(Long.signum(step));
        }

        @Override
        public boolean appendNext(VectorBuilder values) {
            if (overflowed || (ascends ? next > stop : next < stop)) {
                return false;
            }
            ((LongBuilder) values).appendLong(next);
            overflowed = ascends == (next + step < next);
            next += step;
            return true;
        }
    }

    final class Exact implements Progression {
        private final BigDecimal stop;
        private final BigDecimal step;
        private final boolean ascends;
        private BigDecimal next;

        Exact(BigDecimal start, BigDecimal stop, BigDecimal step) {
            this.next = start;
            this.stop = stop;
            this.step = step;
            ascends = ascends(step.signum());
        }

        @Override
        public boolean appendNext(VectorBuilder values) {
            if (ascends ? next.compareTo(stop) > 0 : next.compareTo(stop) < 0) {
                return false;
            }
            ((DecimalBuilder) values).appendDecimal(next);
            next = next.add(step);
            return true;
        }
    }

    /// Each timestamp is the one before plus the step, so the 31st becomes the 28th in February and stays so.
    final class Calendar implements Progression {
        private final long stop;
        private final Evaluator plusStep;
        private final boolean ascends;
        private long next;

        Calendar(long start, long stop, Value.Interval step, SqlType type, ZoneId zone) {
            this.next = start;
            this.stop = stop;
            IntervalVector stepAndZero =
                    (IntervalVector) FlatVector.of(Layout.INTERVAL, List.of(step, new Value.Interval(0, 0, 0)));
            ascends = ascends(stepAndZero.compare(0, stepAndZero, 1));
            Signature plus =
                    Functions.resolve("+", List.of(type, SqlType.INTERVAL)).orElseThrow();
            plusStep = Evaluator.of(Functions.call(
                    plus,
                    List.of(new Expression.ColumnRef(0, type), new Expression.Constant(step, SqlType.INTERVAL)),
                    zone));
        }

        @Override
        public boolean appendNext(VectorBuilder values) {
            if (ascends ? next > stop : next < stop) {
                return false;
            }
            ((LongBuilder) values).appendLong(next);
            Vector later = plusStep.evaluate(new Batch(List.of(new LongVector(new long[] {next}, null)), 1));
            next = ((Value.Int64) later.valueAt(0)).value();
            return true;
        }
    }
}
