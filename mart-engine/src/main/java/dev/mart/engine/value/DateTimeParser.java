package dev.mart.engine.value;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.TypeKind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads one date, time or timestamp in the forms that PostgreSQL takes with `DateStyle` set to `ISO, MDY`: it cuts
/// the text into fields, and tells what each is from its shape and from those before it.
final class DateTimeParser {
    static final int MAX_OFFSET_HOURS = 15;

    private static final int MAX_LENGTH = 150;
    private static final int UNSET = -1;
    private static final Pattern FIELD =
            Pattern.compile("""
                (?x) [\\s,]*+ (?:
                  (?<time> \\d+:\\d*(?::\\d*)?(?:\\.\\d*)? )
                | (?<date> (?:\\d+|%1$s) (?<mark>[-/.]) (?:\\d+|%1$s) \\k<mark> (?:\\d+|%1$s) | \\d{4}[-/.]\\d{3}(?!\\d) )
                | (?<number> \\d+(?:\\.\\d*)? )
                | (?<offset> [+-]\\s*\\d+(?::\\d+){0,2} )
                | (?<word> [tj](?=\\d) | -infinity | [a-z]+ (?:[/+_-][a-z0-9/+_:-]*)? )
                ) [\\s,]*+\
                """.formatted("(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"));
    private static final Pattern WEEKDAY =
            Pattern.compile("(?:sun|mon|fri)(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:r|rs|rsday)?|sat(?:urday)?");

    private final String text;
    private final TypeKind kind;
    private int year = UNSET;
    private int month = UNSET;
    private int day = UNSET;
    private int dayOfYear = UNSET;
    private long time = UNSET;
    private boolean shortYear;
    private boolean namedMonth;
    private boolean beforeChrist;
    /// `t` or `j`, if the last field said that the next is a time or a Julian day.
    private String label = "";
    private @Nullable String meridiem;
    private @Nullable ZoneId zone;
    /// A whole timestamp given by one word, such as `infinity`.
    private @Nullable Long special;

    DateTimeParser(String text, TypeKind kind) {
        this.text = text;
        this.kind = kind;
        if (text.length() > MAX_LENGTH) {
            throw invalid();
        }
        Matcher field = FIELD.matcher(Ascii.toLowerCase(text));
        for (int at = 0; at < text.length(); at = field.end()) {
            require(field.region(at, text.length()).lookingAt());
            read(field);
        }
        if (meridiem != null && time != UNSET) {
            long noon = 12 * DateTimes.MICROS_PER_HOUR;
            requireInRange(time < noon + DateTimes.MICROS_PER_HOUR);
            time = time % noon + (meridiem.equals("pm") ? noon : 0);
        }
    }

    long date() {
        if (special != null) {
            return DateTimes.dateOf(special);
        }
        long date = calendarDate();
        if (!DateTimes.isValidDate(date)) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "date out of range: \"%s\"", text);
        }
        return date;
    }

    long time() {
        require(time != UNSET && special == null);
        if (month != UNSET || day != UNSET) {
            var _ = calendarDate();
        }
        return time;
    }

    long timestamp() {
        return special != null ? special : checked(local());
    }

    long instant(ZoneId sessionZone) {
        return special != null ? special : checked(DateTimes.toInstant(local(), zone == null ? sessionZone : zone));
    }

    private long local() {
        return DateTimes.timestamp(calendarDate(), Math.max(time, 0));
    }

    private long checked(long timestamp) {
        if (!DateTimes.isValid(timestamp)) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "timestamp out of range: \"%s\"", text);
        }
        return timestamp;
    }

    private long calendarDate() {
        requireInRange(month == UNSET || (month >= 1 && month <= 12));
        requireInRange(day == UNSET || (day >= 1 && day <= 31));
        require(hasDate());
        requireInRange(year > 0 || (shortYear && !beforeChrist));
        long fullYear = beforeChrist ? 1 - year : !shortYear ? year : year < 70 ? year + 2000 : year + 1900;
        if (dayOfYear != UNSET) {
            return DateTimes.date(fullYear, 1, 1) + dayOfYear - 1;
        }
        requireInRange(DateTimes.exists(fullYear, month, day));
        return DateTimes.date(fullYear, month, day);
    }

    private boolean hasDate() {
        return year != UNSET && (dayOfYear != UNSET || (month != UNSET && day != UNSET));
    }

    private void read(Matcher field) {
        String before = label;
        label = "";
        if (field.group("time") != null) {
            readTime(field.group("time"));
        } else if (field.group("date") != null) {
            readDate(field.group("date"));
        } else if (field.group("offset") != null) {
            // In 2023-01-05-08, the last part is a slip and not a zone.
            require(time != UNSET
                    || field.start("offset") == 0
                    || !Character.isDigit(text.charAt(field.start("offset") - 1))
                    || field.group("offset").startsWith("+"));
            readOffset(field.group("offset"));
        } else if (field.group("word") != null) {
            readWord(field.group("word"));
        } else if (before.equals("j")) {
            readJulianDay(field.group("number"));
        } else {
            readNumber(field.group("number"));
        }
    }

    private void readDate(String field) {
        List<String> parts = Splitter.on(CharMatcher.anyOf("-/.")).splitToList(field);
        // A named month goes first, as it decides what the numbers around it are.
        parts.stream().filter(part -> part.charAt(0) > '9').forEach(name -> require(readMonth(name)));
        parts.stream().filter(part -> part.charAt(0) <= '9').forEach(this::readDatePart);
        require(hasDate());
    }

    private void readNumber(String field) {
        int whole = field.contains(".") ? field.indexOf('.') : field.length();
        if (hasDate() || kind == TypeKind.TIME) {
            require(whole == 4 || whole == 6);
            readTime(field.substring(0, 2) + ":" + field.substring(2, 4) + ":" + field.substring(4));
            return;
        }
        require(whole == field.length());
        if (whole >= 6 && year == UNSET && month == UNSET && day == UNSET) {
            year = integer(field.substring(0, whole - 4));
            month = integer(field.substring(whole - 4, whole - 2));
            day = integer(field.substring(whole - 2));
            shortYear = whole == 6;
        } else {
            readDatePart(field);
        }
    }

    private void readDatePart(String digits) {
        require(!hasDate());
        int value = integer(digits);
        boolean mustBeYear = digits.length() > 2 && (month == UNSET || namedMonth);
        if (year != UNSET && month == UNSET && digits.length() == 3 && value >= 1 && value <= 366) {
            dayOfYear = value;
        } else if (year == UNSET && (mustBeYear || day != UNSET)) {
            year = value;
            shortYear = digits.length() <= 2;
        } else if (month == UNSET) {
            month = value;
        } else {
            day = value;
        }
    }

    private boolean readMonth(String word) {
        for (Month candidate : Month.values()) {
            String name = Ascii.toLowerCase(candidate.name());
            if (name.startsWith(word) && (word.length() == 3 || word.equals(name) || word.equals("sept"))) {
                require(!namedMonth && (month == UNSET || day == UNSET));
                // In "8 January", the number was taken for a month.
                day = month == UNSET ? day : month;
                month = candidate.getValue();
                namedMonth = true;
                return true;
            }
        }
        return false;
    }

    private void readTime(String field) {
        require(time == UNSET);
        List<String> parts = Splitter.on(':')
                .splitToList(
                        field.contains(".") && field.indexOf(':') == field.lastIndexOf(':') ? "0:" + field : field);
        int hour = integer(parts.get(0));
        int minute = integer(parts.get(1));
        long micros = parts.size() < 3
                ? 0
                : (long) Math.rint(Double.parseDouble("0" + parts.get(2)) * DateTimes.MICROS_PER_SECOND);
        requireInRange(hour <= 24 && minute < 60 && micros <= 61 * DateTimes.MICROS_PER_SECOND);
        time = DateTimes.time(hour, minute, micros);
        requireInRange(time <= DateTimes.MICROS_PER_DAY);
    }

    private void readJulianDay(String field) {
        BigDecimal number = new BigDecimal(field);
        LocalDate date = DateTimes.localDate(integer(number.toBigInteger().toString()) + DateTimes.FIRST_DATE);
        beforeChrist = date.getYear() <= 0;
        year = beforeChrist ? 1 - date.getYear() : date.getYear();
        month = date.getMonthValue();
        day = date.getDayOfMonth();
        if (number.scale() > 0) {
            time = (long) (number.remainder(BigDecimal.ONE).doubleValue() * DateTimes.MICROS_PER_DAY);
        }
    }

    private void readOffset(String field) {
        List<Integer> parts = Splitter.on(':')
                .trimResults()
                .splitToStream(field.substring(1))
                .map(this::integer)
                .toList();
        boolean runTogether = parts.size() == 1 && field.length() > 3;
        int hours = runTogether ? parts.getFirst() / 100 : parts.getFirst();
        int minutes = runTogether ? parts.getFirst() % 100 : Iterables.get(parts, 1, 0);
        int seconds = Iterables.get(parts, 2, 0);
        if (hours > MAX_OFFSET_HOURS || minutes > 59 || seconds > 59) {
            throw SqlError.of(
                    SqlState.INVALID_TIME_ZONE_DISPLACEMENT_VALUE, "time zone displacement out of range: \"%s\"", text);
        }
        int total = (hours * 60 + minutes) * 60 + seconds;
        setZone(ZoneOffset.ofTotalSeconds(field.charAt(0) == '-' ? -total : total));
    }

    private void readWord(String word) {
        switch (word) {
            case "t", "j" -> label = word;
            case "am", "pm" -> meridiem = word;
            case "bc" -> beforeChrist = true;
            case "ad", "at", "on" -> {}
            case "allballs" -> readTime("00:00");
            case "epoch" -> special = DateTimes.startOf(DateTimes.UNIX_EPOCH_DATE);
            case "infinity" -> special = Long.MAX_VALUE;
            case "-infinity" -> special = Long.MIN_VALUE;
            case "now", "today", "tomorrow", "yesterday" ->
                throw SqlError.unsupported("\"" + word + "\" as a date or time").hint("Use now() or current_date.");
            default -> {
                if (!readMonth(word) && !WEEKDAY.matcher(word).matches()) {
                    setZone(
                            word.contains("/")
                                    ? TimeZones.named(word)
                                    : TimeZones.find(word).orElseThrow(this::invalid));
                }
            }
        }
    }

    private void setZone(ZoneId found) {
        require(zone == null);
        zone = found;
    }

    private int integer(String digits) {
        long value = Objects.requireNonNullElse(Longs.tryParse("0" + digits), Long.MAX_VALUE);
        requireInRange(value <= Integer.MAX_VALUE);
        return (int) value;
    }

    private void require(boolean wellFormed) {
        if (!wellFormed) {
            throw invalid();
        }
    }

    private void requireInRange(boolean inRange) {
        if (!inRange) {
            throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "date/time field value out of range: \"%s\"", text);
        }
    }

    private SqlError invalid() {
        return SqlError.of(
                SqlState.INVALID_DATETIME_FORMAT,
                "invalid input syntax for type %s: \"%s\"",
                kind.sqlName().replace(" without time zone", ""),
                text);
    }
}
