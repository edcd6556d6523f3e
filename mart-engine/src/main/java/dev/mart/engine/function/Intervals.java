package dev.mart.engine.function;

import static dev.mart.engine.value.DateTimes.MICROS_PER_DAY;
import static dev.mart.engine.value.DateTimes.MICROS_PER_SECOND;

import com.google.common.math.DoubleMath;
import com.google.common.math.LongMath;
import dev.mart.common.type.Value.Interval;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.vector.IntervalVector;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.function.DoubleUnaryOperator;

/// Arithmetic on intervals, which keeps months, days and microseconds apart. Overflow throws [ArithmeticException].
public final class Intervals {
    private static final int DAYS_PER_MONTH = IntervalVector.DAYS_PER_MONTH;
    private static final int SECONDS_PER_DAY = 86_400;

    private Intervals() {}

    /// Adds the months, then the days, by the calendar of `zone`, and then the rest as elapsed time. A plain
    /// TIMESTAMP is in UTC.
    public static long addTo(long timestamp, Interval span, ZoneId zone) {
        if (!DateTimes.isFinite(timestamp)) {
            return timestamp;
        }
        long sum = timestamp;
        if (span.months() != 0) {
            long local = DateTimes.toLocal(sum, zone);
            long date =
                    DateTimes.date(DateTimes.localDate(DateTimes.dateOf(local)).plusMonths(span.months()));
            sum = DateTimes.checked(DateTimes.toInstant(DateTimes.timestamp(date, DateTimes.timeOf(local)), zone));
        }
        if (span.days() != 0) {
            sum = DateTimes.checked(
                    DateTimes.toInstant(DateTimes.timestamp(span.days(), DateTimes.toLocal(sum, zone)), zone));
        }
        return DateTimes.checked(LongMath.saturatedAdd(sum, span.micros()));
    }

    static Interval add(Interval left, Interval right) {
        return new Interval(
                Math.addExact(left.months(), right.months()),
                Math.addExact(left.days(), right.days()),
                Math.addExact(left.micros(), right.micros()));
    }

    static Interval subtract(Interval left, Interval right) {
        return new Interval(
                Math.subtractExact(left.months(), right.months()),
                Math.subtractExact(left.days(), right.days()),
                Math.subtractExact(left.micros(), right.micros()));
    }

    static Interval negate(Interval span) {
        return subtract(new Interval(0, 0, 0), span);
    }

    /// Multiplies or divides each part. Fractions of months become days, and fractions of days become time.
    static Interval scale(Interval span, DoubleUnaryOperator scaling) {
        double months = scaling.applyAsDouble(span.months());
        double days = scaling.applyAsDouble(span.days());
        double spilledDays = toMillionths(months % 1 * DAYS_PER_MONTH);
        double spilledSeconds = toMillionths((days % 1 + spilledDays - (int) spilledDays) * SECONDS_PER_DAY);
        double micros =
                scaling.applyAsDouble((double) span.micros()) + spilledSeconds % SECONDS_PER_DAY * MICROS_PER_SECOND;
        return new Interval(
                DoubleMath.roundToInt(months, RoundingMode.DOWN),
                Math.addExact(
                        DoubleMath.roundToInt(days, RoundingMode.DOWN),
                        (int) spilledDays + (int) (spilledSeconds / SECONDS_PER_DAY)),
                DoubleMath.roundToLong(micros, RoundingMode.HALF_EVEN));
    }

    /// Makes days of each 24 hours, and gives days and time one sign.
    static Interval justifyHours(Interval span) {
        long days = span.days() + span.micros() / MICROS_PER_DAY;
        long micros = span.micros() % MICROS_PER_DAY;
        int borrowed = borrow(days, micros);
        return new Interval(span.months(), Math.toIntExact(days - borrowed), micros + borrowed * MICROS_PER_DAY);
    }

    /// Makes months of each 30 days, and gives months and days one sign.
    static Interval justifyDays(Interval span) {
        int months = Math.addExact(span.months(), span.days() / DAYS_PER_MONTH);
        int days = span.days() % DAYS_PER_MONTH;
        int borrowed = borrow(months, days);
        return new Interval(months - borrowed, days + borrowed * DAYS_PER_MONTH, span.micros());
    }

    static Interval justify(Interval span) {
        long days = (long) span.months() * DAYS_PER_MONTH + span.days() + span.micros() / MICROS_PER_DAY;
        long micros = span.micros() % MICROS_PER_DAY;
        int borrowed = borrow(days, micros);
        days -= borrowed;
        return new Interval(
                Math.toIntExact(days / DAYS_PER_MONTH),
                (int) (days % DAYS_PER_MONTH),
                micros + borrowed * MICROS_PER_DAY);
    }

    /// The years, months, days and time from one reading of the clock to a later one.
    static Interval age(long later, long earlier) {
        LocalDate to = DateTimes.localDate(DateTimes.dateOf(later));
        LocalDate from = DateTimes.localDate(DateTimes.dateOf(earlier));
        long micros = DateTimes.timeOf(later) - DateTimes.timeOf(earlier);
        int days = to.getDayOfMonth() - from.getDayOfMonth() - (micros < 0 ? 1 : 0);
        int months = (to.getYear() - from.getYear()) * 12 + to.getMonthValue() - from.getMonthValue();
        return days < 0
                ? new Interval(months - 1, days + from.lengthOfMonth(), DateTimes.timeOf(micros))
                : new Interval(months, days, DateTimes.timeOf(micros));
    }

    /// What to move from the larger unit to the smaller so that their signs agree.
    private static int borrow(long larger, long smaller) {
        return Long.signum(larger) * Long.signum(smaller) < 0 ? Long.signum(larger) : 0;
    }

    private static double toMillionths(double value) {
        return Math.rint(value * MICROS_PER_SECOND) / MICROS_PER_SECOND;
    }
}
