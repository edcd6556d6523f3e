package dev.mart.engine.value;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.engine.vector.IntervalVector;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;

/// The calendar and the limits of dates and timestamps, which count from 2000-01-01. Years are astronomical: 0 is
/// 1 BC. As in PostgreSQL, the extremes of `int` for a date, and of `long` for a timestamp, are the infinities.
public final class DateTimes {
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
    public static final long MICROS_PER_DAY = IntervalVector.MICROS_PER_DAY;
    public static final int FRACTION_DIGITS = 6;
    /// 1970-01-01.
    public static final long UNIX_EPOCH_DATE = -10_957;
    /// 4714-11-24 BC, the start of the Julian day count.
    public static final long FIRST_DATE = -2_451_545;

    private static final long LAST_DATE = date(5_874_897, 12, 31);
    private static final long LAST_TIMESTAMP_DATE = date(294_276, 12, 31);
    private static final long UNIX_EPOCH_SECONDS = UNIX_EPOCH_DATE * (MICROS_PER_DAY / MICROS_PER_SECOND);

    private DateTimes() {}

    public static boolean exists(long year, long month, long day) {
        return month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of((int) month).length(Year.isLeap(year));
    }

    /// The number of a day that [#exists].
    public static long date(long year, long month, long day) {
        // With years that start in March, the leap day comes last and the months' lengths follow a formula.
        long marchYear = month > 2 ? year : year - 1;
        long marchMonth = month > 2 ? month - 3 : month + 9;
        long leapDays = Math.floorDiv(marchYear, 4) - Math.floorDiv(marchYear, 100) + Math.floorDiv(marchYear, 400);
        return 365 * marchYear + leapDays + (153 * marchMonth + 2) / 5 + day - 730_426;
    }

    public static long date(LocalDate date) {
        return date.toEpochDay() + UNIX_EPOCH_DATE;
    }

    public static LocalDate localDate(long date) {
        return LocalDate.ofEpochDay(date - UNIX_EPOCH_DATE);
    }

    public static long time(long hours, long minutes, long micros) {
        return hours * MICROS_PER_HOUR + minutes * MICROS_PER_MINUTE + micros;
    }

    public static boolean isFiniteDate(long date) {
        return date != Integer.MIN_VALUE && date != Integer.MAX_VALUE;
    }

    public static boolean isFinite(long timestamp) {
        return timestamp != Long.MIN_VALUE && timestamp != Long.MAX_VALUE;
    }

    public static boolean isValidDate(long date) {
        return date >= FIRST_DATE && date <= LAST_DATE;
    }

    public static boolean isValid(long timestamp) {
        return timestamp >= FIRST_DATE * MICROS_PER_DAY && timestamp < (LAST_TIMESTAMP_DATE + 1) * MICROS_PER_DAY;
    }

    public static long checkedDate(long date) {
        if (!isValidDate(date)) {
            throw outOfRange("date");
        }
        return date;
    }

    public static long checked(long timestamp) {
        if (!isValid(timestamp)) {
            throw outOfRange("timestamp");
        }
        return timestamp;
    }

    /// `micros` after the start of a finite `date`. The result may be out of range, but never wraps into it.
    public static long timestamp(long date, long micros) {
        long days = date + micros / MICROS_PER_DAY;
        return LongMath.saturatedAdd(LongMath.saturatedMultiply(days, MICROS_PER_DAY), micros % MICROS_PER_DAY);
    }

    public static long startOf(long date) {
        if (!isFiniteDate(date)) {
            return date < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        if (date > LAST_TIMESTAMP_DATE) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "date out of range for timestamp");
        }
        return date * MICROS_PER_DAY;
    }

    public static long dateOf(long timestamp) {
        return isFinite(timestamp) ? Math.floorDiv(timestamp, MICROS_PER_DAY) : Ints.saturatedCast(timestamp);
    }

    public static long timeOf(long timestamp) {
        return Math.floorMod(timestamp, MICROS_PER_DAY);
    }

    /// Rounds a timestamp, a time or an interval's microseconds to the type's fractional digits.
    public static long round(long micros, SqlType type) {
        if (type.precision() == SqlType.UNBOUNDED || type.precision() >= FRACTION_DIGITS || !isFinite(micros)) {
            return micros;
        }
        long unit = Decimals.powerOfTen(FRACTION_DIGITS - type.precision());
        return LongMath.saturatedMultiply(Decimals.divideRounding(micros, unit), unit);
    }

    public static Instant instant(long timestamp) {
        return Instant.ofEpochSecond(
                Math.floorDiv(timestamp, MICROS_PER_SECOND) - UNIX_EPOCH_SECONDS,
                Math.floorMod(timestamp, MICROS_PER_SECOND) * 1000);
    }

    /// How far ahead of UTC the zone's clocks are at a finite instant.
    public static int offsetSeconds(long instant, ZoneId zone) {
        return (zone instanceof ZoneOffset fixed ? fixed : zone.getRules().getOffset(instant(instant)))
                .getTotalSeconds();
    }

    /// What the zone's clocks show at an instant.
    public static long toLocal(long instant, ZoneId zone) {
        return isFinite(instant) ? instant + offsetSeconds(instant, zone) * MICROS_PER_SECOND : instant;
    }

    /// The instant at which the zone's clocks show `local`. Of two readings around a change of the clocks it is the
    /// later, as in PostgreSQL.
    public static long toInstant(long local, ZoneId zone) {
        if (!isFinite(local)) {
            return local;
        }
        ZoneOffset offset = zone instanceof ZoneOffset fixed ? fixed : localOffset(local, zone.getRules());
        return LongMath.saturatedSubtract(local, offset.getTotalSeconds() * MICROS_PER_SECOND);
    }

    public static SqlError outOfRange(String type) {
        return SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "%s out of range", type);
    }

    private static ZoneOffset localOffset(long local, ZoneRules rules) {
        LocalDateTime clock = LocalDateTime.ofInstant(instant(local), ZoneOffset.UTC);
        List<ZoneOffset> offsets = rules.getValidOffsets(clock);
        return offsets.isEmpty() ? rules.getOffset(clock) : offsets.getLast();
    }
}
