package dev.mart.server.load;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.mart.common.type.TypeKind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A date as people write it, perhaps with a time and an offset.
///
/// @param shortYear whether the century was left out, and is taken to be that from 1970 to 2069
record WrittenMoment(
        LocalDate date, @Nullable LocalTime time, @Nullable ZoneOffset offset, boolean shortYear) {
    private static final String TIME =
            "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?(?:["
                    + " \u202F]?(?<half>[AaPp])[Mm])?";
    private static final String REST = "(?:(?:T|,? +)" + TIME + " ?(?<offset>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?)?";
    private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";

    /// In these the numbers say which they are. With points, the day always comes first.
    private static final List<Pattern> CLEAR = Stream.of(
                    "(?<year>\\d{4})([-/.])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)",
                    "(?<day>\\d\\d?)\\.(?<month>\\d\\d?)\\.(?<year>\\d{4}|(?<=^.{6})\\d\\d)",
                    "(?<day>\\d\\d?)\\.?[- ]?(?<month>[A-Za-z]{3,9})\\.?[- ]?" + YEAR,
                    "(?<month>[A-Za-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})")
            .map(date -> Pattern.compile(date + REST))
            .toList();

    private static final Pattern DAY_FIRST =
            Pattern.compile("(?<day>\\d\\d?)(/|-(?=\\d+-\\d{4}))(?<month>\\d\\d?)\\2" + YEAR + REST);
    private static final Pattern MONTH_FIRST =
            Pattern.compile("(?<month>\\d\\d?)(/|-(?=\\d+-\\d{4}))(?<day>\\d\\d?)\\2" + YEAR + REST);
    private static final Pattern TIME_ALONE = Pattern.compile(TIME);
    private static final int FIRST_SHORT_YEAR = 70;

    /// Null if the text is no valid date in that order.
    static @Nullable WrittenMoment parse(String text, DateOrder order) {
        for (Pattern form : Iterables.concat(CLEAR, List.of(order == DateOrder.DMY ? DAY_FIRST : MONTH_FIRST))) {
            Matcher parts = form.matcher(text);
            if (parts.matches()) {
                return of(parts);
            }
        }
        return null;
    }

    /// Whether the text is a time of day. One like 3:25 may as well be a duration or a score, and is not.
    static boolean isTime(String text) {
        Matcher parts = TIME_ALONE.matcher(text);
        try {
            return parts.matches() && text.length() > "3:25".length() && text.indexOf(',') < 0 && timeOf(parts) != null;
        } catch (DateTimeException e) {
            return false;
        }
    }

    private static @Nullable WrittenMoment of(Matcher parts) {
        int year = Integer.parseInt(parts.group("year"));
        boolean shortYear = parts.group("year").length() == 2;
        int century = !shortYear ? 0 : year < FIRST_SHORT_YEAR ? 2000 : 1900;
        String offset = parts.group("offset");
        try {
            LocalDate date =
                    LocalDate.of(century + year, monthOf(parts.group("month")), Integer.parseInt(parts.group("day")));
            ZoneOffset zone = offset == null
                    ? null
                    : Character.isLetter(offset.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(offset);
            return date.getYear() == 0 ? null : new WrittenMoment(date, timeOf(parts), zone, shortYear);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /// 0 for a word that is not the start of a month's English name.
    private static int monthOf(String text) {
        return Character.isDigit(text.charAt(0))
                ? Integer.parseInt(text)
                : Arrays.stream(Month.values())
                        .filter(month -> month.name().startsWith(Ascii.toUpperCase(text)))
                        .mapToInt(Month::getValue)
                        .findAny()
                        .orElse(0);
    }

    private static @Nullable LocalTime timeOf(Matcher parts) {
        if (parts.group("hour") == null) {
            return null;
        }
        int hour = Integer.parseInt(parts.group("hour"));
        String half = parts.group("half");
        if (half != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                    + (Ascii.equalsIgnoreCase(half, "p") ? 12 : 0);
        }
        return LocalTime.of(
                hour,
                Integer.parseInt(parts.group("minute")),
                Integer.parseInt(Objects.requireNonNullElse(parts.group("second"), "0")),
                Integer.parseInt(Strings.padEnd(Strings.nullToEmpty(parts.group("fraction")), 9, '0')));
    }

    TypeKind kind() {
        return offset != null ? TypeKind.TIMESTAMPTZ : time != null ? TypeKind.TIMESTAMP : TypeKind.DATE;
    }

    /// As SQL spells it.
    @Override
    public String toString() {
        return date + (time == null ? "" : " " + time) + (offset == null ? "" : offset.toString());
    }
}
