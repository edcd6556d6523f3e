package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.DATE;
import static dev.mart.common.type.TypeKind.DECIMAL;
import static dev.mart.common.type.TypeKind.DOUBLE;
import static dev.mart.common.type.TypeKind.INTERVAL;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TIME;
import static dev.mart.common.type.TypeKind.TIMESTAMP;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;
import static dev.mart.engine.function.Overload.Trait.SAFE_BUT_FOR_FIRST;
import static dev.mart.engine.function.Overload.Trait.ZONED;
import static dev.mart.engine.value.DateTimes.MICROS_PER_DAY;
import static dev.mart.engine.value.DateTimes.MICROS_PER_HOUR;
import static dev.mart.engine.value.DateTimes.MICROS_PER_MINUTE;
import static dev.mart.engine.value.DateTimes.MICROS_PER_SECOND;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.common.type.Value.Interval;
import dev.mart.engine.value.DateField;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.value.Decimals;
import dev.mart.engine.vector.DecimalBuilder;
import dev.mart.engine.vector.DoubleBuilder;
import dev.mart.engine.vector.IntervalVector;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/// `extract`, `date_part` and `date_trunc`.
final class DateTimeFields {
    private static final long SECONDS_PER_DAY = MICROS_PER_DAY / MICROS_PER_SECOND;
    private static final long SECONDS_PER_YEAR = SECONDS_PER_DAY * 36_525 / 100;
    private static final ImmutableSet<DateField> ZONE_FIELDS =
            Sets.immutableEnumSet(DateField.TIMEZONE, DateField.TIMEZONE_HOUR, DateField.TIMEZONE_MINUTE);
    /// The fields that are infinite for an infinite value. The others are then NULL.
    private static final ImmutableSet<DateField> GROWING_FIELDS = Sets.immutableEnumSet(
            DateField.YEAR,
            DateField.DECADE,
            DateField.CENTURY,
            DateField.MILLENNIUM,
            DateField.ISOYEAR,
            DateField.JULIAN,
            DateField.EPOCH);

    private DateTimeFields() {}

    static void register(Registry registry) {
        for (TypeKind kind : List.of(DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL)) {
            Overload.Trait[] zoned = kind == TIMESTAMPTZ ? new Overload.Trait[] {ZONED} : new Overload.Trait[0];
            // Only date_part takes a date for its midnight.
            Function<String, DateField> exactField = name -> field(name, kind, _ -> true);
            Function<String, DateField> floatField =
                    kind == DATE ? name -> field(name, TIMESTAMP, _ -> true) : exactField;
            registry.define("extract", TEXT, kind)
                    .with(SAFE_BUT_FOR_FIRST)
                    .with(zoned)
                    .appends(
                            DECIMAL,
                            (Row row, DecimalBuilder into) -> extract(row, kind, row.prepared(0, exactField), into));
            registry.define("date_part", TEXT, kind)
                    .with(SAFE_BUT_FOR_FIRST)
                    .with(zoned)
                    .appends(
                            DOUBLE,
                            (Row row, DoubleBuilder into) -> datePart(row, kind, row.prepared(0, floatField), into));
        }
        registry.define("date_trunc", TEXT, TIMESTAMP)
                .longs(TIMESTAMP, row -> truncate(unit(row, TIMESTAMP), row.int64(1), ZoneOffset.UTC));
        ToLongFunction<Row> inZone = row -> truncate(unit(row, TIMESTAMPTZ), row.int64(1), row.zone());
        registry.define("date_trunc", TEXT, TIMESTAMPTZ, TEXT).longs(TIMESTAMPTZ, inZone);
        registry.define("date_trunc", TEXT, TIMESTAMPTZ).with(ZONED).longs(TIMESTAMPTZ, inZone);
        registry.define("date_trunc", TEXT, INTERVAL)
                .with(SAFE_BUT_FOR_FIRST)
                .intervals(row -> truncate(unit(row, INTERVAL), row.interval(1)));
    }

    /// A field of a day, other than [DateField#EPOCH].
    static long of(DateField field, long date) {
        LocalDate day = DateTimes.localDate(date);
        return switch (field) {
            case DAY -> day.getDayOfMonth();
            case WEEK -> day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case MONTH -> day.getMonthValue();
            case QUARTER -> (day.getMonthValue() + 2) / 3;
            case DECADE -> Math.floorDiv(day.getYear(), 10);
            case YEAR, CENTURY, MILLENNIUM -> skipZero(Math.ceilDiv(day.getYear(), field.months() / 12));
            case DOW -> day.getDayOfWeek().getValue() % 7;
            case ISODOW -> day.getDayOfWeek().getValue();
            case DOY -> day.getDayOfYear();
            case ISOYEAR -> skipZero(day.get(IsoFields.WEEK_BASED_YEAR));
            case JULIAN -> date - DateTimes.FIRST_DATE;
            default -> throw new IllegalArgumentException(field + " is not a field of a day");
        };
    }

    /// There is no year, century or millennium 0.
    private static long skipZero(long number) {
        return number > 0 ? number : number - 1;
    }

    private static boolean has(TypeKind kind, DateField field) {
        return field == DateField.EPOCH
                || switch (kind) {
                    case DATE -> !field.isWithinDay() && !ZONE_FIELDS.contains(field);
                    case TIME -> field.isWithinDay();
                    case TIMESTAMP -> !ZONE_FIELDS.contains(field);
                    case INTERVAL -> field.isUnit() && field != DateField.WEEK;
                    default -> true;
                };
    }

    private static DateField unit(Row row, TypeKind kind) {
        return row.prepared(0, name -> field(name, kind, DateField::isUnit));
    }

    private static DateField field(String name, TypeKind kind, Predicate<DateField> recognized) {
        DateField field = DateField.named(name)
                .filter(recognized)
                .orElseThrow(() -> SqlError.of(
                        SqlState.INVALID_PARAMETER_VALUE,
                        "unit \"%s\" not recognized for type %s",
                        Ascii.toLowerCase(name),
                        kind.sqlName()));
        if (!has(kind, field)) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "unit \"%s\" not supported for type %s",
                    Ascii.toLowerCase(name),
                    kind.sqlName());
        }
        return field;
    }

    private static void extract(Row row, TypeKind kind, DateField field, DecimalBuilder into) {
        if (isInfinite(row, kind)) {
            if (GROWING_FIELDS.contains(field)) {
                throw Decimals.notFinite();
            }
            into.appendNull();
        } else if (isWide(kind, field)) {
            into.appendDecimal(wide(row, kind, field));
        } else {
            into.appendUnscaled(unscaled(row, kind, field), scale(field));
        }
    }

    private static void datePart(Row row, TypeKind kind, DateField field, DoubleBuilder into) {
        if (isInfinite(row, kind)) {
            into.append(
                    GROWING_FIELDS.contains(field)
                            ? Value.of(Long.signum(row.int64(1)) * Double.POSITIVE_INFINITY)
                            : Value.NULL);
        } else if (isWide(kind, field)) {
            into.appendDouble(wide(row, kind, field).doubleValue());
        } else {
            into.appendDouble((double) unscaled(row, kind, field) / (double) Decimals.powerOfTen(scale(field)));
        }
    }

    private static boolean isInfinite(Row row, TypeKind kind) {
        return kind != INTERVAL
                && !(kind == DATE ? DateTimes.isFiniteDate(row.int64(1)) : DateTimes.isFinite(row.int64(1)));
    }

    /// Whether the field may need more than 64 bits.
    private static boolean isWide(TypeKind kind, DateField field) {
        return field == DateField.EPOCH || (field == DateField.JULIAN && kind != DATE);
    }

    private static int scale(DateField field) {
        return field == DateField.SECOND ? 6 : field == DateField.MILLISECOND ? 3 : 0;
    }

    private static long unscaled(Row row, TypeKind kind, DateField field) {
        if (kind == INTERVAL) {
            return of(field, row.interval(1));
        }
        if (ZONE_FIELDS.contains(field)) {
            int offset = DateTimes.offsetSeconds(row.int64(1), row.zone());
            return field == DateField.TIMEZONE
                    ? offset
                    : field == DateField.TIMEZONE_HOUR ? offset / 3600 : offset / 60 % 60;
        }
        if (field.isWithinDay()) {
            return ofTime(field, kind == DATE ? 0 : kind == TIME ? row.int64(1) : DateTimes.timeOf(local(row, kind)));
        }
        return of(field, kind == DATE ? row.int64(1) : DateTimes.dateOf(local(row, kind)));
    }

    private static long local(Row row, TypeKind kind) {
        return kind == TIMESTAMPTZ ? DateTimes.toLocal(row.int64(1), row.zone()) : row.int64(1);
    }

    private static long ofTime(DateField field, long micros) {
        return field == DateField.HOUR
                ? micros / MICROS_PER_HOUR
                : field == DateField.MINUTE ? micros / MICROS_PER_MINUTE % 60 : micros % MICROS_PER_MINUTE;
    }

    private static long of(DateField field, Interval span) {
        return switch (field) {
            case DAY -> span.days();
            case MONTH -> span.months() % 12;
            case QUARTER -> span.months() % 12 / 3 + 1;
            default -> field.isWithinDay() ? ofTime(field, span.micros()) : span.months() / field.months();
        };
    }

    private static BigDecimal wide(Row row, TypeKind kind, DateField field) {
        if (field == DateField.JULIAN) {
            long local = local(row, kind);
            BigDecimal fraction =
                    DecimalMath.divide(BigDecimal.valueOf(DateTimes.timeOf(local)), BigDecimal.valueOf(MICROS_PER_DAY));
            return fraction.add(BigDecimal.valueOf(of(field, DateTimes.dateOf(local))));
        }
        return switch (kind) {
            case DATE -> BigDecimal.valueOf((row.int64(1) - DateTimes.UNIX_EPOCH_DATE) * SECONDS_PER_DAY);
            case TIME -> seconds(0, row.int64(1));
            case INTERVAL -> {
                Interval span = row.interval(1);
                long days = span.months() % 12L * IntervalVector.DAYS_PER_MONTH + span.days();
                yield seconds(span.months() / 12 * SECONDS_PER_YEAR + days * SECONDS_PER_DAY, span.micros());
            }
            default -> seconds(-DateTimes.UNIX_EPOCH_DATE * SECONDS_PER_DAY, row.int64(1));
        };
    }

    private static BigDecimal seconds(long whole, long micros) {
        return BigDecimal.valueOf(micros, DateTimes.FRACTION_DIGITS).add(BigDecimal.valueOf(whole));
    }

    private static long truncate(DateField unit, long timestamp, ZoneId zone) {
        if (!DateTimes.isFinite(timestamp)) {
            return timestamp;
        }
        long local = DateTimes.toLocal(timestamp, zone);
        if (unit.isWithinDay()) {
            return DateTimes.checked(timestamp - Math.floorMod(local, unit.micros()));
        }
        return ZoneFunctions.toInstant(firstDay(unit, DateTimes.dateOf(local)) * MICROS_PER_DAY, zone);
    }

    private static long firstDay(DateField unit, long date) {
        if (unit.months() == 0) {
            return unit == DateField.WEEK ? date - of(DateField.ISODOW, date) + 1 : date;
        }
        long month = DateTimes.localDate(date).getLong(ChronoField.PROLEPTIC_MONTH);
        // Centuries and millennia start with the year 1, and decades with the year 0.
        long first = month - Math.floorMod(month - (unit.months() > DateField.DECADE.months() ? 12 : 0), unit.months());
        return DateTimes.date(Math.floorDiv(first, 12), Math.floorMod(first, 12) + 1L, 1);
    }

    private static Interval truncate(DateField unit, Interval span) {
        if (unit.months() > 0) {
            return new Interval(span.months() - span.months() % unit.months(), 0, 0);
        }
        return new Interval(
                span.months(), span.days(), unit.isWithinDay() ? span.micros() - span.micros() % unit.micros() : 0);
    }
}
