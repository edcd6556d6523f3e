package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.DATE;
import static dev.mart.common.type.TypeKind.INTERVAL;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TIMESTAMP;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;
import static dev.mart.engine.function.Overload.Trait.ZONED;
import static dev.mart.engine.value.DateTimes.MICROS_PER_HOUR;
import static dev.mart.engine.value.DateTimes.MICROS_PER_MINUTE;
import static dev.mart.engine.value.DateTimes.MICROS_PER_SECOND;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Value.Interval;
import dev.mart.engine.function.Template.Token;
import dev.mart.engine.value.DateField;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.value.Decimals;
import dev.mart.engine.vector.IntervalVector;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// `to_char` for one timestamp or interval. [DateTimeScanner] is its inverse.
final class DateTimeFormat {
    static final Template TEMPLATE = new Template("""
        A.D. A.M. AD AM B.C. BC CC DAY DDD DD DY D FF1 FF2 FF3 FF4 FF5 FF6 FX HH24 HH12 HH IDDD ID IW IYYY IYY IY
        I J MI MM MONTH MON MS OF P.M. PM Q RM SSSSS SSSS SS TZH TZM TZ US WW W Y,YYY YYYY YYY YY Y\
        """, "Day Dy" + " Month" + " Mon", "FM|fm|TM|tm", "TH|th|SP");

    private static final DateTimeFormatter ZONE_ABBREVIATION = DateTimeFormatter.ofPattern("zzz", Locale.US);
    private static final int LONGEST_NAME = "September".length();

    /// Null for an interval, whose fields are counts and not a place in the calendar.
    private final @Nullable LocalDate date;
    private final long year;
    private final int month;
    private final long day;
    private final long micros;
    private final @Nullable ZonedDateTime zoned;

    private DateTimeFormat(long local, @Nullable ZonedDateTime zoned) {
        date = DateTimes.localDate(DateTimes.dateOf(local));
        year = date.getYear();
        month = date.getMonthValue();
        day = date.getDayOfMonth();
        micros = DateTimes.timeOf(local);
        this.zoned = zoned;
    }

    private DateTimeFormat(Interval span) {
        date = null;
        year = span.months() / 12;
        month = span.months() % 12;
        day = span.days();
        micros = span.micros();
        zoned = null;
    }

    static void register(Registry registry) {
        registry.define("to_char", TIMESTAMP, TEXT)
                .texts(row ->
                        DateTimes.isFinite(row.int64(0)) ? new DateTimeFormat(row.int64(0), null).format(row) : null);
        registry.define("to_char", TIMESTAMPTZ, TEXT)
                .with(ZONED)
                .texts(row -> DateTimes.isFinite(row.int64(0))
                        ? new DateTimeFormat(
                                        DateTimes.toLocal(row.int64(0), row.zone()),
                                        DateTimes.instant(row.int64(0)).atZone(row.zone()))
                                .format(row)
                        : null);
        registry.define("to_char", INTERVAL, TEXT).texts(row -> new DateTimeFormat(row.interval(0)).format(row));
        registry.define("to_date", TEXT, TEXT)
                .longs(DATE, row -> new DateTimeScanner(row.text(0), row.prepared(1, TEMPLATE::parse)).date());
        registry.define("to_timestamp", TEXT, TEXT)
                .with(ZONED)
                .longs(
                        TIMESTAMPTZ,
                        row -> new DateTimeScanner(row.text(0), row.prepared(1, TEMPLATE::parse)).instant(row.zone()));
    }

    private @Nullable String format(Row row) {
        if (row.start(1) == row.end(1)) {
            return null;
        }
        StringBuilder out = new StringBuilder();
        for (Token token : row.prepared(1, TEMPLATE::parse)) {
            out.append(token.isLiteral() ? token.written() : field(token));
        }
        return out.toString();
    }

    private String field(Token token) {
        long hour = micros / MICROS_PER_HOUR;
        long fraction = micros % MICROS_PER_SECOND;
        return switch (token.key()) {
            case "AM", "PM", "A.M.", "P.M." -> dotted(token, hour % 24 >= 12 ? "PM" : "AM");
            case "HH", "HH12" -> number(token, hour % 12 == 0 ? 12 : hour % 12, hour < 0 && hour % 12 == 0 ? 3 : 2);
            case "HH24" -> number(token, hour, 2);
            case "MI" -> number(token, micros / MICROS_PER_MINUTE % 60, 2);
            case "SS" -> number(token, micros / MICROS_PER_SECOND % 60, 2);
            case "SSSS", "SSSSS" -> number(token, micros / MICROS_PER_SECOND, 1);
            case "MS", "US", "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" -> {
                int digits = fractionDigits(token.key());
                yield ordinal(
                        token, padded(fraction / Decimals.powerOfTen(DateTimes.FRACTION_DIGITS - digits), digits));
            }
            case "MM" -> number(token, month, 2);
            case "DD" -> ordinal(token, padded(day, token.prefix().equals("FM") ? 1 : 2));
            case "DDD" -> ordinal(token, padded(dayOfYear(), token.prefix().equals("FM") ? 1 : 3));
            case "WW" ->
                ordinal(token, padded((dayOfYear() - 1) / 7 + 1, token.prefix().equals("FM") ? 1 : 2));
            case "W" -> number(token, (day - 1) / 7 + 1, 1);
            case "Q" -> month == 0 ? "" : number(token, (month - 1) / 3 + 1, 1);
            case "CC" -> number(token, date == null ? year / 100 : calendar(DateField.CENTURY), 2);
            case "YYYY", "YYY", "YY", "Y" -> year(token, year);
            case "Y,YYY" -> ordinal(token, yearOfEra(year) / 1000 + "," + padded(yearOfEra(year) % 1000, 3));
            case "RM" -> year == 0 && month == 0 ? "" : name(token, Template.roman(romanMonth()), "VIII".length());
            case "FX" -> "";
            default -> calendarField(token);
        };
    }

    private String calendarField(Token token) {
        int offset = zoned == null ? 0 : zoned.getOffset().getTotalSeconds();
        String offsetSign = offset < 0 ? "-" : "+";
        int offsetMinutes = Math.abs(offset) / 60;
        LocalDate calendar = calendar();
        return switch (token.key()) {
            case "AD", "BC", "A.D.", "B.C." -> dotted(token, year > 0 ? "AD" : "BC");
            case "MONTH" -> name(token, calendar.getMonth().name(), LONGEST_NAME);
            case "MON" -> token.cased(calendar.getMonth().name().substring(0, 3));
            case "DAY" -> name(token, calendar.getDayOfWeek().name(), LONGEST_NAME);
            case "DY" -> token.cased(calendar.getDayOfWeek().name().substring(0, 3));
            case "D" -> number(token, calendar(DateField.DOW) + 1, 1);
            case "ID" -> number(token, calendar(DateField.ISODOW), 1);
            case "IW" -> number(token, calendar(DateField.WEEK), 2);
            case "IDDD" -> number(token, (calendar(DateField.WEEK) - 1) * 7 + calendar(DateField.ISODOW), 3);
            case "J" -> number(token, calendar(DateField.JULIAN), 1);
            case "TZ" -> zoned == null ? "" : token.cased(abbreviation(zoned));
            case "TZH" -> offsetSign + padded(offsetMinutes / 60, 2);
            case "TZM" -> padded(offsetMinutes % 60, 2);
            case "OF" ->
                offsetSign
                        + padded(offsetMinutes / 60, token.prefix().equals("FM") ? 1 : 2)
                        + (offset % 3600 == 0 ? "" : ":" + padded(offsetMinutes % 60, 2));
            default -> year(token, calendar.get(IsoFields.WEEK_BASED_YEAR));
        };
    }

    static int fractionDigits(String key) {
        return key.equals("MS") ? 3 : key.equals("US") ? 6 : key.charAt(2) - '0';
    }

    private LocalDate calendar() {
        if (date == null) {
            throw SqlError.of(SqlState.INVALID_DATETIME_FORMAT, "invalid format specification for an interval value")
                    .hint("Intervals are not tied to specific calendar dates.");
        }
        return date;
    }

    private long calendar(DateField field) {
        return DateTimeFields.of(field, DateTimes.date(calendar()));
    }

    private long dayOfYear() {
        return date == null ? (year * 12 + month) * IntervalVector.DAYS_PER_MONTH + day : date.getDayOfYear();
    }

    /// An interval's negative months count back from December.
    private int romanMonth() {
        return month > 0 ? month : month < 0 ? 13 + month : year > 0 ? 12 : 1;
    }

    private long yearOfEra(long number) {
        return date == null || number > 0 ? number : 1 - number;
    }

    private String year(Token token, long number) {
        int digits = token.key().length();
        return number(token, digits == 4 ? yearOfEra(number) : yearOfEra(number) % Decimals.powerOfTen(digits), digits);
    }

    private static String abbreviation(ZonedDateTime time) {
        String name = ZONE_ABBREVIATION.format(time);
        return name.equals("Z")
                ? "UTC"
                : name.replaceFirst("^GMT(?=.)", "").replace(":00", "").replace(":", "");
    }

    private static String dotted(Token token, String letters) {
        return token.cased(token.key().contains(".") ? letters.charAt(0) + "." + letters.charAt(1) + "." : letters);
    }

    private static String name(Token token, String name, int width) {
        return Strings.padEnd(token.cased(name), token.prefix().isEmpty() ? width : 0, ' ');
    }

    private static String number(Token token, long value, int digits) {
        return ordinal(token, padded(value, token.prefix().equals("FM") ? 1 : value < 0 ? digits + 1 : digits));
    }

    /// `width` counts the sign.
    private static String padded(long value, int width) {
        return (value < 0 ? "-" : "")
                + Strings.padStart(Long.toString(Math.abs(value)), value < 0 ? width - 1 : width, '0');
    }

    private static String ordinal(Token token, String digits) {
        return switch (token.suffix()) {
            case "th" -> digits + Template.ordinalSuffix(digits);
            case "TH" -> digits + Ascii.toUpperCase(Template.ordinalSuffix(digits));
            default -> digits;
        };
    }
}
