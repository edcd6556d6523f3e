package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.DATE;
import static dev.mart.common.type.TypeKind.INTERVAL;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TIME;
import static dev.mart.common.type.TypeKind.TIMESTAMP;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;
import static dev.mart.engine.function.Overload.Trait.HIDDEN;
import static dev.mart.engine.function.Overload.Trait.SAFE;
import static dev.mart.engine.function.Overload.Trait.ZONED;
import static dev.mart.engine.value.DateTimes.MICROS_PER_SECOND;

import com.google.common.base.Ascii;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.value.TextInput;
import dev.mart.engine.value.TextOutput;
import dev.mart.engine.value.TimeZones;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;

/// `AT TIME ZONE`, and the casts to and from TIMESTAMPTZ, which are named after their result.
final class ZoneFunctions {
    private ZoneFunctions() {}

    static Expression constant(ZoneId zone) {
        return new Constant(Value.of(TimeZones.nameOf(zone)), SqlType.TEXT);
    }

    static String castName(TypeKind result) {
        return Ascii.toLowerCase(result.name());
    }

    static void register(Registry registry) {
        for (TypeKind zoneKind : List.of(TEXT, INTERVAL)) {
            Function<Row, ZoneId> zone =
                    zoneKind == TEXT ? row -> row.prepared(0, TimeZones::named) : row -> offset(row.interval(0));
            registry.define("timezone", zoneKind, TIMESTAMPTZ)
                    .longs(TIMESTAMP, row -> toLocal(row.int64(1), zone.apply(row)));
            registry.define("timezone", zoneKind, TIMESTAMP)
                    .longs(TIMESTAMPTZ, row -> toInstant(row.int64(1), zone.apply(row)));
        }
        cast(registry, DATE, TIMESTAMPTZ)
                .longs(TIMESTAMPTZ, row -> toInstant(DateTimes.startOf(row.int64(0)), row.zone()));
        cast(registry, TIMESTAMP, TIMESTAMPTZ).longs(TIMESTAMPTZ, row -> toInstant(row.int64(0), row.zone()));
        cast(registry, TEXT, TIMESTAMPTZ)
                .appends(
                        TIMESTAMPTZ,
                        (row, into) -> row.prepared(1, zone -> TextInput.of(SqlType.TIMESTAMPTZ, TimeZones.named(zone)))
                                .read(row.bytes(0), row.start(0), row.end(0), into));
        cast(registry, TIMESTAMPTZ, TIMESTAMP).longs(TIMESTAMP, row -> toLocal(row.int64(0), row.zone()));
        cast(registry, TIMESTAMPTZ, DATE)
                .with(SAFE)
                .longs(DATE, row -> DateTimes.dateOf(DateTimes.toLocal(row.int64(0), row.zone())));
        cast(registry, TIMESTAMPTZ, TIME)
                .with(SAFE)
                .appends(
                        TIME,
                        (row, into) ->
                                into.append(Casts.timeOf(DateTimes.toLocal(row.int64(0), row.zone()), SqlType.TIME)));
        cast(registry, TIMESTAMPTZ, TEXT)
                .with(SAFE)
                .writes((row, out) -> row.prepared(1, zone -> TextOutput.of(SqlType.TIMESTAMPTZ, TimeZones.named(zone)))
                        .write(row.vector(0), row.at(0), out));
    }

    static long toLocal(long instant, ZoneId zone) {
        return DateTimes.isFinite(instant) ? DateTimes.checked(DateTimes.toLocal(instant, zone)) : instant;
    }

    static long toInstant(long local, ZoneId zone) {
        return DateTimes.isFinite(local) ? DateTimes.checked(DateTimes.toInstant(local, zone)) : local;
    }

    private static Registry.Definition cast(Registry registry, TypeKind from, TypeKind to) {
        return registry.define(castName(to), from).with(HIDDEN, ZONED);
    }

    private static ZoneId offset(Value.Interval east) {
        long seconds = east.micros() / MICROS_PER_SECOND;
        if (east.months() != 0 || east.days() != 0 || Math.abs(seconds) > ZoneOffset.MAX.getTotalSeconds()) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "interval time zone \"%s\" must not include months or days, nor exceed 18 hours",
                    TextOutput.format(SqlType.INTERVAL, east));
        }
        return ZoneOffset.ofTotalSeconds((int) seconds);
    }
}
