package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.DATE;
import static dev.mart.common.type.TypeKind.DOUBLE;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.INTERVAL;
import static dev.mart.common.type.TypeKind.TIME;
import static dev.mart.common.type.TypeKind.TIMESTAMP;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;
import static dev.mart.engine.function.Overload.Trait.SAFE;
import static dev.mart.engine.function.Overload.Trait.ZONED;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value.Interval;
import dev.mart.engine.value.DateTimes;
import java.time.ZoneOffset;
import java.util.List;

/// The operators on dates, times, timestamps and intervals.
final class DateTimeArithmetic {
    /// Moves the value that is the row's `argument`.
    private interface Shift {
        long apply(Row row, int argument, Interval span);
    }

    private DateTimeArithmetic() {}

    static void register(Registry registry) {
        registry.define("+", DATE, INTEGER).longs(DATE, row -> addDays(row.int64(0), row.int64(1)));
        registry.define("+", INTEGER, DATE).longs(DATE, row -> addDays(row.int64(1), row.int64(0)));
        registry.define("-", DATE, INTEGER).longs(DATE, row -> addDays(row.int64(0), -row.int64(1)));
        registry.define("-", DATE, DATE).longs(INTEGER, row -> {
            checkFinite(DateTimes.isFiniteDate(row.int64(0)) && DateTimes.isFiniteDate(row.int64(1)), "dates");
            return row.int64(0) - row.int64(1);
        });
        registry.define("+", DATE, TIME).longs(TIMESTAMP, row -> combine(row.int64(0), row.int64(1)));
        registry.define("+", TIME, DATE).longs(TIMESTAMP, row -> combine(row.int64(1), row.int64(0)));

        shifts(
                registry,
                DATE,
                TIMESTAMP,
                (row, date, span) -> Intervals.addTo(DateTimes.startOf(row.int64(date)), span, ZoneOffset.UTC));
        shifts(
                registry,
                TIMESTAMP,
                TIMESTAMP,
                (row, local, span) -> Intervals.addTo(row.int64(local), span, ZoneOffset.UTC));
        shifts(
                registry,
                TIMESTAMPTZ,
                TIMESTAMPTZ,
                (row, instant, span) -> Intervals.addTo(row.int64(instant), span, row.zone()),
                ZONED);
        shifts(
                registry,
                TIME,
                TIME,
                (row, time, span) -> DateTimes.timeOf(row.int64(time) + DateTimes.timeOf(span.micros())));
        registry.define("-", TIME, TIME).with(SAFE).intervals(row -> new Interval(0, 0, row.int64(0) - row.int64(1)));
        for (TypeKind kind : List.of(TIMESTAMP, TIMESTAMPTZ)) {
            registry.define("-", kind, kind).intervals(row -> {
                checkFinite(DateTimes.isFinite(row.int64(0)) && DateTimes.isFinite(row.int64(1)), "timestamps");
                return Intervals.justifyHours(new Interval(0, 0, Math.subtractExact(row.int64(0), row.int64(1))));
            });
        }

        registry.define("+", INTERVAL, INTERVAL).intervals(row -> Intervals.add(row.interval(0), row.interval(1)));
        registry.define("-", INTERVAL, INTERVAL).intervals(row -> Intervals.subtract(row.interval(0), row.interval(1)));
        registry.define("-", INTERVAL).intervals(row -> Intervals.negate(row.interval(0)));
        registry.define("*", INTERVAL, DOUBLE)
                .intervals(row -> Intervals.scale(row.interval(0), part -> part * row.float64(1)));
        registry.define("*", DOUBLE, INTERVAL)
                .intervals(row -> Intervals.scale(row.interval(1), part -> part * row.float64(0)));
        registry.define("/", INTERVAL, DOUBLE).intervals(row -> {
            if (row.float64(1) == 0) {
                throw MathErrors.divisionByZero();
            }
            return Intervals.scale(row.interval(0), part -> part / row.float64(1));
        });
    }

    static void checkFinite(boolean finite, String things) {
        if (!finite) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "cannot subtract infinite %s", things);
        }
    }

    private static void shifts(
            Registry registry, TypeKind kind, TypeKind result, Shift shift, Overload.Trait... traits) {
        registry.define("+", kind, INTERVAL).with(traits).longs(result, row -> shift.apply(row, 0, row.interval(1)));
        registry.define("+", INTERVAL, kind).with(traits).longs(result, row -> shift.apply(row, 1, row.interval(0)));
        registry.define("-", kind, INTERVAL)
                .with(traits)
                .longs(result, row -> shift.apply(row, 0, Intervals.negate(row.interval(1))));
    }

    private static long addDays(long date, long days) {
        return DateTimes.isFiniteDate(date) ? DateTimes.checkedDate(date + days) : date;
    }

    private static long combine(long date, long time) {
        return Intervals.addTo(DateTimes.startOf(date), new Interval(0, 0, time), ZoneOffset.UTC);
    }
}
