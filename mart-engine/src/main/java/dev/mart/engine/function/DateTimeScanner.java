package dev.mart.engine.function;

import static dev.mart.engine.value.DateTimes.MICROS_PER_SECOND;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.Template.Token;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.value.Decimals;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Reads one text by a template, for `to_date` and `to_timestamp`. As in PostgreSQL it is lenient: any separator
/// stands for any other, blanks are skipped, and a field that is missing or 0 takes its first value.
final class DateTimeScanner {
    private enum Part {
        YEAR,
        CENTURY,
        ERA,
        MONTH,
        DAY,
        DAY_OF_YEAR,
        WEEK,
        WEEK_OF_MONTH,
        WEEKDAY,
        JULIAN,
        HOUR,
        HALF_OF_DAY,
        MINUTE,
        SECOND,
        SECOND_OF_DAY,
        MILLIS,
        MICROS,
        ZONE_HOUR,
        ZONE_MINUTE
    }

    private static final ImmutableSet<String> WORDS = ImmutableSet.of(
            "AM", "PM", "A.M.", "P.M.", "AD", "BC", "A.D.", "B.C.", "MONTH", "MON", "DAY", "DY", "RM", "FX", "TZ",
            "TZH", "OF");
    private static final ImmutableSet<String> GREGORIAN =
            ImmutableSet.of("MONTH", "MON", "MM", "RM", "DD", "DDD", "D", "W", "WW", "Y,YYY", "YYYY", "YYY", "YY", "Y");
    private static final ImmutableList<String> MONTHS =
            Arrays.stream(Month.values()).map(Month::name).collect(ImmutableList.toImmutableList());
    private static final ImmutableList<String> WEEKDAYS =
            Arrays.stream(DayOfWeek.values()).map(DayOfWeek::name).collect(ImmutableList.toImmutableList());
    private static final CharMatcher SEPARATOR = CharMatcher.inRange('!', '~')
            .and(CharMatcher.forPredicate(Character::isLetterOrDigit).negate());
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

    private final String text;
    private final Map<Part, Integer> parts = new EnumMap<>(Part.class);
    private int at;
    /// How many more blanks and separators the text has had than the template, since the last field.
    private int surplus;
    private boolean exact;
    private boolean iso;
    private boolean gregorian;
    private boolean twelveHours;
    private boolean shortYear;
    private int zoneSign;
    private int fractionDigits = SqlType.UNBOUNDED;

    DateTimeScanner(String text, List<Token> template) {
        this.text = text;
        for (int i = 0; i < template.size() && at < text.length(); i++) {
            Token token = template.get(i);
            exact |= token.key().equals("FX");
            if (!exact && (i == 0 || !token.isLiteral())) {
                surplus += skipBlanks();
            }
            if (token.isLiteral()) {
                skipLiteral(token);
            } else if (!token.key().equals("FX")) {
                Token next = Iterables.get(template, i + 1, null);
                boolean runsOn = next != null
                        && (next.isLiteral() ? DIGIT.matches(next.written().charAt(0)) : !WORDS.contains(next.key()));
                readField(
                        token,
                        runsOn && token.prefix().isEmpty() && token.suffix().isEmpty());
                at = Math.min(at + (token.suffix().equalsIgnoreCase("th") ? 2 : 0), text.length());
                surplus = exact ? 0 : skipBlanks();
            }
        }
    }

    long date() {
        var _ = time();
        long date = day();
        if (!DateTimes.isValidDate(date)) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "date out of range: \"%s\"", text);
        }
        return date;
    }

    long instant(ZoneId sessionZone) {
        long time = time();
        long local = DateTimes.timestamp(day(), time);
        if (get(Part.ZONE_HOUR) < 0
                || get(Part.ZONE_HOUR) > 15
                || get(Part.ZONE_MINUTE) < 0
                || get(Part.ZONE_MINUTE) > 59) {
            throw SqlError.of(
                    SqlState.INVALID_TIME_ZONE_DISPLACEMENT_VALUE, "time zone displacement out of range: \"%s\"", text);
        }
        ZoneId zone = zoneSign == 0
                ? sessionZone
                : ZoneOffset.ofHoursMinutes(zoneSign * get(Part.ZONE_HOUR), zoneSign * get(Part.ZONE_MINUTE));
        return DateTimes.round(
                DateTimes.checked(DateTimes.toInstant(local, zone)),
                new SqlType(TypeKind.TIMESTAMPTZ, fractionDigits, SqlType.UNBOUNDED));
    }

    private int skipBlanks() {
        int from = at;
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at - from;
    }

    private void skipLiteral(Token token) {
        boolean skips;
        if (!token.quoted() && isGap(token.written().charAt(0))) {
            skips = exact || (at < text.length() && isGap(text.charAt(at)));
        } else {
            skips = exact || surplus <= 0;
        }
        surplus -= skips ? 0 : 1;
        if (skips && at < text.length()) {
            at = text.offsetByCodePoints(at, 1);
        }
    }

    private static boolean isGap(char character) {
        return Character.isWhitespace(character) || SEPARATOR.matches(character);
    }

    /// A number that `runsOn` into the next field must have its full width.
    private void readField(Token token, boolean runsOn) {
        String key = token.key();
        iso |= key.startsWith("I");
        gregorian |= GREGORIAN.contains(key);
        if (iso && gregorian) {
            throw invalid("invalid combination of date conventions")
                    .hint("Do not mix Gregorian and ISO week date conventions in a formatting template.");
        }
        twelveHours |= Set.of("HH", "HH12", "AM", "PM", "A.M.", "P.M.").contains(key);
        IntUnaryOperator number = width -> number(token, width, runsOn);
        int from = at;
        switch (key) {
            case "AM", "PM" -> set(token, Part.HALF_OF_DAY, word(token, List.of("AM", "PM")));
            case "A.M.", "P.M." -> set(token, Part.HALF_OF_DAY, word(token, List.of("A.M.", "P.M.")));
            case "AD", "BC" -> set(token, Part.ERA, word(token, List.of("AD", "BC")));
            case "A.D.", "B.C." -> set(token, Part.ERA, word(token, List.of("A.D.", "B.C.")));
            case "MONTH" -> set(token, Part.MONTH, word(token, MONTHS) + 1);
            case "MON" ->
                set(token, Part.MONTH, word(token, Lists.transform(MONTHS, name -> name.substring(0, 3))) + 1);
            case "RM" ->
                set(
                        token,
                        Part.MONTH,
                        12
                                - word(
                                        token,
                                        IntStream.range(0, 12)
                                                .mapToObj(i -> Template.roman(12 - i))
                                                .toList()));
            case "DAY" -> set(token, Part.WEEKDAY, word(token, WEEKDAYS) + 1);
            case "DY" ->
                set(token, Part.WEEKDAY, word(token, Lists.transform(WEEKDAYS, name -> name.substring(0, 3))) + 1);
            case "D" -> set(token, Part.WEEKDAY, Math.floorMod(number.applyAsInt(1) - 2, 7) + 1);
            case "ID" -> set(token, Part.WEEKDAY, number.applyAsInt(1));
            case "HH", "HH12", "HH24" -> set(token, Part.HOUR, number.applyAsInt(2));
            case "MI" -> set(token, Part.MINUTE, number.applyAsInt(2));
            case "SS" -> set(token, Part.SECOND, number.applyAsInt(2));
            case "SSSS", "SSSSS" -> set(token, Part.SECOND_OF_DAY, number.applyAsInt(key.length()));
            case "MM" -> set(token, Part.MONTH, number.applyAsInt(2));
            case "DD" -> set(token, Part.DAY, number.applyAsInt(2));
            case "DDD", "IDDD" -> set(token, Part.DAY_OF_YEAR, number.applyAsInt(3));
            case "WW", "IW" -> set(token, Part.WEEK, number.applyAsInt(2));
            case "W" -> set(token, Part.WEEK_OF_MONTH, number.applyAsInt(1));
            case "CC" -> set(token, Part.CENTURY, number.applyAsInt(2));
            case "J" -> set(token, Part.JULIAN, number.applyAsInt(1));
            case "Q" -> {
                var _ = number.applyAsInt(1);
            }
            case "MS", "US", "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" -> {
                int width = DateTimeFormat.fractionDigits(key);
                fractionDigits = key.startsWith("FF") ? width : fractionDigits;
                long fraction = number.applyAsInt(width)
                        * Decimals.powerOfTen(Math.max((key.equals("MS") ? 3 : 6) - (at - from), 0));
                set(token, key.equals("MS") ? Part.MILLIS : Part.MICROS, Ints.saturatedCast(fraction));
            }
            case "Y,YYY" -> {
                long thousands = number(token, 1, false);
                if (!text.startsWith(",", at++)) {
                    throw invalid("invalid input string for \"Y,YYY\"");
                }
                set(token, Part.YEAR, Ints.saturatedCast(thousands * 1000 + number(token, 3, true)));
            }
            case "TZH" -> {
                // A minus may already have been taken for a separator.
                boolean signed = at < text.length() && "+- ".indexOf(text.charAt(at)) >= 0;
                zoneSign = (signed ? text.charAt(at++) == '-' : surplus > 0 && text.charAt(at - 1) == '-') ? -1 : 1;
                set(token, Part.ZONE_HOUR, number.applyAsInt(2));
            }
            case "TZM" -> {
                zoneSign = zoneSign == 0 ? 1 : zoneSign;
                set(token, Part.ZONE_MINUTE, number.applyAsInt(2));
            }
            case "TZ", "OF" ->
                throw SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "formatting field \"%s\" is only supported in to_char",
                        token.written());
            default -> {
                int year = number.applyAsInt(key.length());
                shortYear = key.length() <= 2;
                set(token, Part.YEAR, key.length() < 4 && at - from < 4 ? nearest2020(year) : year);
            }
        }
    }

    private static int nearest2020(int year) {
        return year + (year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : 1000);
    }

    private int word(Token token, List<String> words) {
        for (int i = 0; i < words.size(); i++) {
            if (text.regionMatches(true, at, words.get(i), 0, words.get(i).length())) {
                at += words.get(i).length();
                return i;
            }
        }
        throw invalidValue(token, Iterables.getFirst(Splitter.on(' ').split(text.substring(at)), ""));
    }

    private int number(Token token, int width, boolean fixed) {
        var _ = skipBlanks();
        if (fixed && at + width > text.length()) {
            throw invalid("source string too short for \"" + token.written() + "\" formatting field");
        }
        int from = at;
        int digits = text.startsWith("-", at) || text.startsWith("+", at) ? at + 1 : at;
        at = digits;
        while (at < (fixed ? from + width : text.length()) && DIGIT.matches(text.charAt(at))) {
            at++;
        }
        if (at == digits || (fixed && at < from + width)) {
            throw invalidValue(token, text.substring(from, Math.min(from + width, text.length())));
        }
        Integer value = Ints.tryParse(text.substring(digits, at));
        if (value == null) {
            throw SqlError.of(
                    SqlState.DATETIME_FIELD_OVERFLOW,
                    "value for \"%s\" in source string is out of range",
                    token.written());
        }
        return text.charAt(from) == '-' ? -value : value;
    }

    private void set(Token token, Part part, int value) {
        if (get(part) != 0 && get(part) != value) {
            throw invalid("conflicting values for \"" + token.written() + "\" field in formatting string");
        }
        parts.put(part, value);
    }

    private int get(Part part) {
        return parts.getOrDefault(part, 0);
    }

    private int get(Part part, int ifZero) {
        return get(part) == 0 ? ifZero : get(part);
    }

    private long time() {
        int ofDay = get(Part.SECOND_OF_DAY);
        int hour = get(Part.HOUR, ofDay / 3600);
        int minute = get(Part.MINUTE, ofDay / 60 % 60);
        int second = get(Part.SECOND, ofDay % 60);
        if (twelveHours) {
            if (hour < 1 || hour > 12) {
                throw invalid("hour \"" + hour + "\" is invalid for the 12-hour clock")
                        .hint("Use the 24-hour clock, or give an hour between 1 and 12.");
            }
            hour = hour % 12 + 12 * get(Part.HALF_OF_DAY);
        }
        long micros = get(Part.MILLIS) * 1000L + get(Part.MICROS);
        requireInRange((hour | minute | second | micros) >= 0
                && hour < 24
                && minute < 60
                && second < 60
                && micros < MICROS_PER_SECOND);
        return DateTimes.time(hour, minute, second * MICROS_PER_SECOND + micros);
    }

    private long year() {
        int sign = get(Part.ERA) == 0 ? 1 : -1;
        long year = get(Part.YEAR);
        long century = (long) sign * get(Part.CENTURY);
        if (century != 0 && (year == 0 || shortYear)) {
            long ofCentury = year == 0 ? 1 : year % 100 == 0 ? 100 : year % 100;
            return century > 0
                    ? (century - 1) * 100 + ofCentury
                    : (century + 1) * 100 - (year == 0 ? 100 : ofCentury) + 1;
        }
        return sign * year < 0 ? sign * year + 1 : sign * year;
    }

    private long day() {
        if (get(Part.JULIAN) != 0) {
            return DateTimes.FIRST_DATE + get(Part.JULIAN);
        }
        long year = year();
        long january4 = DateTimes.date(year, 1, 4);
        // 2000-01-03, day 2, was a Monday.
        long yearStart = iso ? january4 - Math.floorMod(january4 - 2, 7) : january4 - 3;
        if (iso && get(Part.WEEK) != 0) {
            requireInRange(get(Part.WEEKDAY) >= 0 && get(Part.WEEKDAY) <= 7);
            return yearStart + (get(Part.WEEK) - 1L) * 7 + get(Part.WEEKDAY, 1) - 1;
        }
        long dayOfYear = get(Part.WEEK) != 0 ? get(Part.WEEK) * 7L - 6 : get(Part.DAY_OF_YEAR);
        long day = get(Part.DAY) != 0 ? get(Part.DAY) : get(Part.WEEK_OF_MONTH, 1) * 7L - 6;
        int month = get(Part.MONTH, 1);
        if (dayOfYear != 0 && (month <= 1 || day <= 1)) {
            if (year == 0 && get(Part.ERA) == 0) {
                throw invalid("cannot calculate day of year without year information");
            }
            requireInRange(dayOfYear > 0 && (iso || dayOfYear <= (Year.isLeap(year) ? 366 : 365)));
            return yearStart + dayOfYear - 1;
        }
        requireInRange(DateTimes.exists(year, month, day));
        return DateTimes.date(year, month, day);
    }

    private void requireInRange(boolean inRange) {
        if (!inRange) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "date/time field value out of range: \"%s\"", text);
        }
    }

    private static SqlError invalidValue(Token token, @Nullable String value) {
        return invalid("invalid value \"" + value + "\" for \"" + token.written() + "\"");
    }

    private static SqlError invalid(String problem) {
        return SqlError.of(SqlState.INVALID_DATETIME_FORMAT, "%s", problem);
    }
}
