package dev.mart.server.load;

import dev.mart.common.type.TypeKind;
import dev.mart.engine.value.DateTimes;
import org.jspecify.annotations.Nullable;

/// Recognises, straight from their bytes, the values that are already spelled as SQL spells them. Most are.
final class PlainValues {
    static final int NOT_PLAIN = -1;

    private static final int DATE_BYTES = "2000-01-01".length();
    private static final int TIMESTAMP_BYTES = "2000-01-01 00:00:00".length();
    private static final int MAX_NUMBER_BYTES = 18;

    private PlainValues() {}

    /// The count of fractional digits in a short number like -12.50 that has no leading zero, else [#NOT_PLAIN].
    static int scaleOf(byte[] utf8, int from, int to) {
        int first = utf8[from] == '-' ? from + 1 : from;
        int point = skipDigits(utf8, first, to);
        if (point == first || to - first > MAX_NUMBER_BYTES || (utf8[first] == '0' && point - first > 1)) {
            return NOT_PLAIN;
        }
        if (point == to) {
            return 0;
        }
        return utf8[point] == '.' && point + 1 < to && skipDigits(utf8, point + 1, to) == to
                ? to - point - 1
                : NOT_PLAIN;
    }

    /// Whether the point of a plain number could also be grouping thousands, as in 1.234.
    static boolean mayBeGrouped(byte[] utf8, int from, int to, int scale) {
        int first = utf8[from] == '-' ? from + 1 : from;
        return scale == 3 && to - first <= "123.456".length() && utf8[first] != '0';
    }

    /// DATE, TIMESTAMP or, if it ends in Z, TIMESTAMPTZ for a valid value in ISO 8601; else null.
    static @Nullable TypeKind momentKind(byte[] utf8, int from, int to) {
        if (to - from < DATE_BYTES
                || utf8[from + 4] != '-'
                || utf8[from + 7] != '-'
                || skipDigits(utf8, from, to) != from + 4) {
            return null;
        }
        int year = 100 * pair(utf8, from) + pair(utf8, from + 2);
        if (year == 0 || !DateTimes.exists(year, pair(utf8, from + 5), pair(utf8, from + 8))) {
            return null;
        }
        if (to - from == DATE_BYTES) {
            return TypeKind.DATE;
        }
        int end = from + TIMESTAMP_BYTES;
        if (end > to
                || (utf8[from + DATE_BYTES] != ' ' && utf8[from + DATE_BYTES] != 'T')
                || !isTime(utf8, from + DATE_BYTES + 1)) {
            return null;
        }
        end = end < to && utf8[end] == '.' ? skipDigits(utf8, end + 1, to) : end;
        return end == to ? TypeKind.TIMESTAMP : end + 1 == to && utf8[end] == 'Z' ? TypeKind.TIMESTAMPTZ : null;
    }

    private static boolean isTime(byte[] utf8, int at) {
        return pair(utf8, at) < 24
                && utf8[at + 2] == ':'
                && pair(utf8, at + 3) < 60
                && utf8[at + 5] == ':'
                && pair(utf8, at + 6) < 60;
    }

    /// The value of two digits, or 100 if they are not digits.
    private static int pair(byte[] utf8, int at) {
        return skipDigits(utf8, at, at + 2) == at + 2 ? 10 * (utf8[at] - '0') + (utf8[at + 1] - '0') : 100;
    }

    private static int skipDigits(byte[] utf8, int from, int to) {
        int at = from;
        while (at < to && utf8[at] >= '0' && utf8[at] <= '9') {
            at++;
        }
        return at;
    }
}
