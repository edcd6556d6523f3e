package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.DATE;
import static dev.mart.common.type.TypeKind.DOUBLE;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.INTERVAL;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TIME;
import static dev.mart.common.type.TypeKind.TIMESTAMP;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;
import static dev.mart.engine.function.Overload.Trait.LENIENT;
import static dev.mart.engine.function.Overload.Trait.SAFE;
import static dev.mart.engine.function.Overload.Trait.VOLATILE;
import static dev.mart.engine.function.Overload.Trait.ZONED;
import static dev.mart.engine.value.DateTimes.MICROS_PER_DAY;
import static dev.mart.engine.value.DateTimes.MICROS_PER_MINUTE;
import static dev.mart.engine.value.DateTimes.MICROS_PER_SECOND;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.math.DoubleMath;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.common.type.Value.Interval;
import dev.mart.engine.value.DateField;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.value.IntervalAmounts;
import dev.mart.engine.value.TextInput;
import dev.mart.engine.value.TextOutput;
import dev.mart.engine.value.TimeZones;
import dev.mart.engine.vector.IntervalVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/// The functions that make dates, times and intervals from parts, and compare periods.
final class DateTimeFunctions {
    private static final ImmutableList<DateField> INTERVAL_PARTS = ImmutableList.of(
            DateField.YEAR, DateField.MONTH, DateField.WEEK, DateField.DAY, DateField.HOUR, DateField.MINUTE);

    private DateTimeFunctions() {}

    static void register(Registry registry) {
        TypeKind[] fields = {INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE};
        ToLongFunction<Row> makeInstant = row -> ZoneFunctions.toInstant(makeTimestamp(row), row.zone());
        registry.define("make_date", INTEGER, INTEGER, INTEGER).longs(DATE, DateTimeFunctions::makeDate);
        registry.define("make_time", INTEGER, INTEGER, DOUBLE).longs(TIME, row -> makeTime(row, 0));
        registry.define("make_timestamp", fields).longs(TIMESTAMP, DateTimeFunctions::makeTimestamp);
        registry.define("make_timestamptz", ObjectArrays.concat(fields, TEXT))
                .longs(
                        TIMESTAMPTZ,
                        row -> ZoneFunctions.toInstant(
                                makeTimestamp(row), row.prepared(6, DateTimeFunctions::isoZone)));
        registry.define("make_timestamptz", fields).with(ZONED).longs(TIMESTAMPTZ, makeInstant);
        registry.define("make_interval")
                .optional(ObjectArrays.concat(INTEGER, fields))
                .intervals(DateTimeFunctions::makeInterval);
        registry.define("to_timestamp", DOUBLE).longs(TIMESTAMPTZ, row -> fromUnixSeconds(row.float64(0)));
        registry.define("clock_timestamp")
                .with(SAFE, VOLATILE)
                .longs(TIMESTAMPTZ, _ -> DateTimes.instant(0).until(Instant.now(), ChronoUnit.MICROS));

        registry.define("age", TIMESTAMP, TIMESTAMP).intervals(row -> age(row, ZoneOffset.UTC));
        registry.define("age", TIMESTAMPTZ, TIMESTAMPTZ).with(ZONED).intervals(row -> age(row, row.zone()));
        registry.define("justify_hours", INTERVAL).intervals(row -> Intervals.justifyHours(row.interval(0)));
        registry.define("justify_days", INTERVAL).intervals(row -> Intervals.justifyDays(row.interval(0)));
        registry.define("justify_interval", INTERVAL).intervals(row -> Intervals.justify(row.interval(0)));
        registry.define("isfinite", DATE).with(SAFE).test(row -> DateTimes.isFiniteDate(row.int64(0)));
        registry.define("isfinite", INTERVAL).with(SAFE).test(_ -> true);
        for (TypeKind kind : List.of(TIMESTAMP, TIMESTAMPTZ)) {
            registry.define("isfinite", kind).with(SAFE).test(row -> DateTimes.isFinite(row.int64(0)));
            registry.define("date_bin", INTERVAL, kind, kind)
                    .longs(kind, row -> bin(row.interval(0), row.int64(1), row.int64(2)));
        }
        for (TypeKind kind : List.of(TIME, TIMESTAMP, TIMESTAMPTZ)) {
            for (List<TypeKind> ends : Lists.cartesianProduct(List.of(kind, INTERVAL), List.of(kind, INTERVAL))) {
                registry.define("overlaps", kind, ends.get(0), kind, ends.get(1))
                        .with(
                                kind == TIMESTAMPTZ
                                        ? new Overload.Trait[] {LENIENT, ZONED}
                                        : new Overload.Trait[] {LENIENT})
                        .appends(
                                BOOLEAN,
                                (row, into) -> into.append(overlaps(period(row, 0, kind), period(row, 2, kind))));
            }
        }
    }

    private static long makeDate(Row row) {
        long year = row.int64(0) < 0 ? row.int64(0) + 1 : row.int64(0);
        boolean exists = row.int64(0) != 0 && DateTimes.exists(year, row.int64(1), row.int64(2));
        long date = DateTimes.date(year, row.int64(1), row.int64(2));
        if (!exists || !DateTimes.isValidDate(date)) {
            throw SqlError.of(
                    SqlState.DATETIME_FIELD_OVERFLOW,
                    "date %sout of range: %d-%02d-%02d",
                    exists ? "" : "field value ",
                    year,
                    row.int64(1),
                    row.int64(2));
        }
        return date;
    }

    private static long makeTime(Row row, int first) {
        long hour = row.int64(first);
        long minute = row.int64(first + 1);
        double seconds = row.float64(first + 2);
        double micros = Math.rint(seconds * MICROS_PER_SECOND);
        long time = DateTimes.time(hour, minute, (long) micros);
        if (hour < 0
                || hour > 24
                || minute < 0
                || minute > 59
                || !(micros >= 0 && micros <= MICROS_PER_MINUTE)
                || time > MICROS_PER_DAY) {
            throw SqlError.of(
                    SqlState.DATETIME_FIELD_OVERFLOW,
                    "time field value out of range: %d:%02d:%s",
                    hour,
                    minute,
                    Strings.padStart(TextOutput.format(SqlType.DOUBLE, Value.of(seconds)), 2, '0'));
        }
        return time;
    }

    private static long makeTimestamp(Row row) {
        return DateTimes.checked(DateTimes.timestamp(makeDate(row), makeTime(row, 3)));
    }

    /// Here alone a signed offset counts east of Greenwich, as it does in a timestamp's text.
    private static ZoneId isoZone(String name) {
        if (!name.startsWith("+") && !name.startsWith("-")) {
            return TimeZones.named(name);
        }
        long midnight = ((Value.Int64) TextInput.parse(SqlType.TIMESTAMPTZ, "2000-01-01 00:00" + name)).value();
        return ZoneOffset.ofTotalSeconds((int) (-midnight / MICROS_PER_SECOND));
    }

    private static Interval makeInterval(Row row) {
        IntervalAmounts sum = new IntervalAmounts();
        for (int i = 0; i < INTERVAL_PARTS.size(); i++) {
            sum.add(BigDecimal.valueOf(row.int32(i, 0)), INTERVAL_PARTS.get(i));
        }
        double seconds = row.count() > INTERVAL_PARTS.size() ? row.float64(INTERVAL_PARTS.size()) : 0;
        sum.add(
                BigDecimal.valueOf(DoubleMath.roundToLong(seconds * MICROS_PER_SECOND, RoundingMode.HALF_EVEN)),
                DateField.MICROSECOND);
        return sum.total();
    }

    private static long fromUnixSeconds(double seconds) {
        if (Double.isNaN(seconds)) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "timestamp cannot be NaN");
        }
        long timestamp =
                (long) Math.rint((seconds - (double) DateTimes.instant(0).getEpochSecond()) * MICROS_PER_SECOND);
        return Double.isInfinite(seconds) ? timestamp : DateTimes.checked(timestamp);
    }

    private static Interval age(Row row, ZoneId zone) {
        DateTimeArithmetic.checkFinite(
                DateTimes.isFinite(row.int64(0)) && DateTimes.isFinite(row.int64(1)), "timestamps");
        long first = DateTimes.toLocal(row.int64(0), zone);
        long second = DateTimes.toLocal(row.int64(1), zone);
        return row.int64(0) >= row.int64(1)
                ? Intervals.age(first, second)
                : Intervals.negate(Intervals.age(second, first));
    }

    private static long bin(Interval stride, long timestamp, long origin) {
        if (!DateTimes.isFinite(timestamp)) {
            return timestamp;
        }
        if (!DateTimes.isFinite(origin)) {
            throw DateTimes.outOfRange("origin");
        }
        if (stride.months() != 0) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "timestamps cannot be binned into intervals containing months or years");
        }
        long micros = Math.addExact(Math.multiplyExact(MICROS_PER_DAY, stride.days()), stride.micros());
        if (micros <= 0) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "stride must be greater than zero");
        }
        return DateTimes.checked(
                Math.subtractExact(timestamp, Math.floorMod(Math.subtractExact(timestamp, origin), micros)));
    }

    /// The ends of a period that are not NULL, in order.
    private static long[] period(Row row, int first, TypeKind kind) {
        if (!(row.vector(first + 1) instanceof IntervalVector)) {
            return IntStream.of(first, first + 1)
                    .filter(i -> !row.isNull(i))
                    .mapToLong(row::int64)
                    .sorted()
                    .toArray();
        }
        if (row.isNull(first) || row.isNull(first + 1)) {
            return row.isNull(first) ? new long[0] : new long[] {row.int64(first)};
        }
        long start = row.int64(first);
        Interval length = row.interval(first + 1);
        long end = kind == TIME
                ? DateTimes.timeOf(start + DateTimes.timeOf(length.micros()))
                : Intervals.addTo(start, length, kind == TIMESTAMPTZ ? row.zone() : ZoneOffset.UTC);
        return new long[] {Math.min(start, end), Math.max(start, end)};
    }

    private static Value overlaps(long[] one, long[] other) {
        if (one.length == 0 || other.length == 0) {
            return Value.NULL;
        }
        if (one[0] > other[0]) {
            return overlaps(other, one);
        }
        if (one[0] < other[0] && one.length == 2 && other[0] < one[1]) {
            return Value.TRUE;
        }
        return one.length + other.length < 4 ? Value.NULL : one[0] == other[0] ? Value.TRUE : Value.FALSE;
    }
}
