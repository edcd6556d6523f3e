package dev.mart.engine.value;

import dev.mart.common.type.TypeKind;
import java.time.ZoneId;

/// Reads dates, times and timestamps from text. Plain ISO 8601 goes straight from the bytes, and anything else through
/// [DateTimeParser].
final class DateTimeInput {
    private static final long NOT_PLAIN = Long.MIN_VALUE;
    private static final int DATE_BYTES = "2000-01-01".length();
    private static final int TIME_BYTES = "00:00:00".length();

    private DateTimeInput() {}

    static long readDate(byte[] utf8, int from, int to) {
        long date = to - from == DATE_BYTES ? plainDate(utf8, from) : NOT_PLAIN;
        return date != NOT_PLAIN ? date : parser(utf8, from, to, TypeKind.DATE).date();
    }

    static long readTime(byte[] utf8, int from, int to) {
        long time = plainTime(utf8, from, to);
        return time != NOT_PLAIN ? time : parser(utf8, from, to, TypeKind.TIME).time();
    }

    static long readTimestamp(byte[] utf8, int from, int to) {
        long local = plainTimestamp(utf8, from, to);
        return local != NOT_PLAIN
                ? local
                : parser(utf8, from, to, TypeKind.TIMESTAMP).timestamp();
    }

    static long readInstant(byte[] utf8, int from, int to, ZoneId zone) {
        if (to - from > DATE_BYTES + TIME_BYTES) {
            int sign = utf8[to - 3] == '+' ? 1 : utf8[to - 3] == '-' ? -1 : 0;
            int hours = sign == 0 ? 0 : digits(utf8, to - 2, 2);
            int end = sign != 0 ? to - 3 : utf8[to - 1] == 'Z' ? to - 1 : to;
            long local = plainTimestamp(utf8, from, end);
            if (local != NOT_PLAIN && hours >= 0 && hours <= DateTimeParser.MAX_OFFSET_HOURS) {
                return end == to ? DateTimes.toInstant(local, zone) : local - DateTimes.MICROS_PER_HOUR * sign * hours;
            }
        }
        return parser(utf8, from, to, TypeKind.TIMESTAMPTZ).instant(zone);
    }

    private static DateTimeParser parser(byte[] utf8, int from, int to, TypeKind kind) {
        return new DateTimeParser(InputText.decode(utf8, from, to), kind);
    }

    private static long plainTimestamp(byte[] utf8, int from, int to) {
        int gap = from + DATE_BYTES;
        if (gap > to || (gap < to && utf8[gap] != ' ' && utf8[gap] != 'T')) {
            return NOT_PLAIN;
        }
        long date = plainDate(utf8, from);
        long time = gap == to ? 0 : plainTime(utf8, gap + 1, to);
        return date == NOT_PLAIN || time == NOT_PLAIN ? NOT_PLAIN : date * DateTimes.MICROS_PER_DAY + time;
    }

    private static long plainDate(byte[] utf8, int from) {
        int year = digits(utf8, from, 4);
        int month = digits(utf8, from + 5, 2);
        int day = digits(utf8, from + 8, 2);
        boolean plain =
                utf8[from + 4] == '-' && utf8[from + 7] == '-' && year > 0 && DateTimes.exists(year, month, day);
        return plain ? DateTimes.date(year, month, day) : NOT_PLAIN;
    }

    private static long plainTime(byte[] utf8, int from, int to) {
        int point = from + TIME_BYTES;
        int fractionDigits = Math.max(to - point - 1, 0);
        if (point > to || (point < to && utf8[point] != '.') || fractionDigits > DateTimes.FRACTION_DIGITS) {
            return NOT_PLAIN;
        }
        int hour = digits(utf8, from, 2);
        int minute = digits(utf8, from + 3, 2);
        int second = digits(utf8, from + 6, 2);
        int fraction = digits(utf8, point + 1, fractionDigits);
        if (utf8[from + 2] != ':'
                || utf8[from + 5] != ':'
                || (hour | minute | second | fraction) < 0
                || hour > 23
                || minute > 59
                || second > 59) {
            return NOT_PLAIN;
        }
        long micros = fraction * Decimals.powerOfTen(DateTimes.FRACTION_DIGITS - fractionDigits);
        return DateTimes.time(hour, minute, second * DateTimes.MICROS_PER_SECOND + micros);
    }

    /// The value of `count` digits, or -1 if they are not all digits.
    private static int digits(byte[] utf8, int from, int count) {
        int value = 0;
        for (int at = from; at < from + count; at++) {
            int digit = utf8[at] - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = value * 10 + digit;
        }
        return value;
    }
}
