package dev.mart.engine.expand;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Intervals;
import dev.mart.engine.vector.DecimalBuilder;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongBuilder;
import dev.mart.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;

/// The values of one `generate_series`.
sealed interface Progression {
    /// Appends the next value, or returns false if there is none.
    boolean appendNext(VectorBuilder values);

    static Progression of(Value start, Value stop, Value step, ZoneId zone) {
        if (step instanceof Value.Decimal(BigDecimal amount)) {
            return new Exact(((Value.Decimal) start).value(), ((Value.Decimal) stop).value(), amount);
        }
        long first = ((Value.Int64) start).value();
        long last = ((Value.Int64) stop).value();
        if (step instanceof Value.Interval interval) {
            return new Calendar(first, last, interval, zone);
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
        private final Value.Interval step;
        private final ZoneId zone;
        private final boolean ascends;
        private long next;

        Calendar(long start, long stop, Value.Interval step, ZoneId zone) {
            this.next = start;
            this.stop = stop;
            IntervalVector stepAndZero =
                    (IntervalVector) FlatVector.of(Layout.INTERVAL, List.of(step, new Value.Interval(0, 0, 0)));
            ascends = ascends(stepAndZero.compare(0, stepAndZero, 1));
            this.step = step;
            this.zone = zone;
        }

        @Override
        public boolean appendNext(VectorBuilder values) {
            if (ascends ? next > stop : next < stop) {
                return false;
            }
            ((LongBuilder) values).appendLong(next);
            next = Intervals.addTo(next, step, zone);
            return true;
        }
    }
}
