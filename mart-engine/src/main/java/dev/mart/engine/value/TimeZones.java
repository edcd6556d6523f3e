package dev.mart.engine.value;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Finds time zones by the names that PostgreSQL knows.
public final class TimeZones {
    /// `UTC+3` or `<-03>+3`. As in POSIX, and unlike ISO 8601, the offset counts west of Greenwich.
    private static final Pattern POSIX =
            Pattern.compile("(?:[A-Za-z]*|<[^>]*>)([+-]?)(\\d{1,2})(?::(\\d{1,2}))?(?::(\\d{1,2}))?");
    private static final Pattern HOURS = Pattern.compile("[+-]?\\d{1,2}(?:\\.\\d+)?");
    private static final ImmutableMap<String, String> REGIONS =
            Maps.uniqueIndex(ZoneId.getAvailableZoneIds(), Ascii::toLowerCase);

    /// PostgreSQL's common abbreviations, each after its hours east of Greenwich.
    private static final ImmutableMap<String, ZoneOffset> ABBREVIATIONS = abbreviations("""
        -10 hst  -9 akst  -8 pst akdt  -7 mst pdt  -6 cst mdt  -5 est cdt  -4 ast edt  -3.5 nst  -3 adt brt
        -2.5 ndt  -2 brst  0 z zulu ut utc uct gmt wet  1 bst cet met mez wat  2 cest mest mesz eet ist sast
        3 eest idt msk eat  5 pkt  5.75 npt  7 ict  8 hkt sgt myt pht awst  9 jst kst  9.5 acst  10 aest
        10.5 acdt  11 aedt  12 nzst  13 nzdt\
        """);

    private TimeZones() {}

    /// The zone of a `TimeZone` setting, where a bare number is hours east of Greenwich.
    public static ZoneId ofSetting(String setting) {
        Optional<ZoneId> zone = HOURS.matcher(setting).matches()
                ? offset(seconds(setting))
                : region(setting).or(() -> find(setting));
        return zone.orElseThrow(() -> SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE, "invalid value for parameter \"TimeZone\": \"%s\"", setting));
    }

    /// The zone that `AT TIME ZONE name` means.
    public static ZoneId named(String name) {
        return find(name)
                .orElseThrow(
                        () -> SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "time zone \"%s\" not recognized", name));
    }

    /// A name that [#named] and [#ofSetting] both turn back into `zone`.
    public static String nameOf(ZoneId zone) {
        if (zone.normalized() instanceof ZoneOffset offset) {
            int east = offset.getTotalSeconds();
            return east == 0 ? "UTC" : "<" + offset + ">" + ZoneOffset.ofTotalSeconds(-east);
        }
        // A colon tells the region CET, which has summer time, from the abbreviation, which has not.
        return ABBREVIATIONS.containsKey(Ascii.toLowerCase(zone.getId())) ? ":" + zone.getId() : zone.getId();
    }

    static Optional<ZoneId> find(String name) {
        ZoneId abbreviated = ABBREVIATIONS.get(Ascii.toLowerCase(name));
        return Optional.ofNullable(abbreviated).or(() -> region(name)).or(() -> posix(name));
    }

    private static Optional<ZoneId> region(String name) {
        return Optional.ofNullable(REGIONS.get(Ascii.toLowerCase(name.startsWith(":") ? name.substring(1) : name)))
                .map(ZoneId::of);
    }

    private static Optional<ZoneId> posix(String name) {
        Matcher parts = POSIX.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int west = 0;
        for (int group = 2; group <= 4; group++) {
            west = west * 60 + (parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group)));
        }
        return offset(parts.group(1).equals("-") ? west : -west);
    }

    private static Optional<ZoneId> offset(int secondsEast) {
        return Math.abs(secondsEast) > ZoneOffset.MAX.getTotalSeconds()
                ? Optional.empty()
                : Optional.of(ZoneOffset.ofTotalSeconds(secondsEast));
    }

    private static int seconds(String hours) {
        return (int) (Double.parseDouble(hours) * 3600);
    }

    private static ImmutableMap<String, ZoneOffset> abbreviations(String table) {
        ImmutableMap.Builder<String, ZoneOffset> offsets = ImmutableMap.builder();
        ZoneOffset offset = ZoneOffset.UTC;
        for (String word :
                Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(table)) {
            if (HOURS.matcher(word).matches()) {
                offset = ZoneOffset.ofTotalSeconds(seconds(word));
            } else {
                offsets.put(word, offset);
            }
        }
        return offsets.buildOrThrow();
    }
}
