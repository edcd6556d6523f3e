package dev.mart.engine.value;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.vector.DecimalBuilder;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads numbers and booleans from text. Plain ones of up to 18 digits go straight from the bytes.
final class NumberInput {
    private static final long NOT_PLAIN = Long.MIN_VALUE;
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d++");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++\\.?+\\d*+|\\.\\d++)(?:[eE]([+-]?\\d++))?");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)[+-]?(?:nan|inf|infinity)");
    private static final long MAX_EXACT_DOUBLE = 1L << 53;
    private static final long MAX_EXACT_FLOAT = 1L << 24;
    private static final int MAX_EXACT_FLOAT_POWER = 10;

    private NumberInput() {}

    static long readInteger(byte[] utf8, int from, int to, TypeKind kind) {
        long plain = shortDigits(utf8, from, to);
        plain = plain == NOT_PLAIN ? plainDigits(utf8, from, to, to) : plain;
        if (plain != NOT_PLAIN && Integers.fits(plain, kind)) {
            return plain;
        }
        String text = InputText.decode(utf8, from, to);
        String number = InputText.trim(text);
        if (!INTEGER.matcher(number).matches()) {
            throw InputText.invalid(kind, text);
        }
        Long value = Longs.tryParse(number.startsWith("+") ? number.substring(1) : number);
        if (value == null || !Integers.fits(value, kind)) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "value \"%s\" is out of range for type %s",
                    text,
                    kind.sqlName());
        }
        return value;
    }

    static void readDecimal(byte[] utf8, int from, int to, SqlType type, DecimalBuilder into) {
        int point = pointOf(utf8, from, to);
        long plain = plainDigits(utf8, from, to, point);
        if (plain == NOT_PLAIN) {
            into.appendDecimal(Decimals.fit(parseDecimal(InputText.decode(utf8, from, to)), type));
        } else {
            Decimals.appendFitted(plain, Math.max(to - point - 1, 0), type, into);
        }
    }

    static double readFloat(byte[] utf8, int from, int to, TypeKind kind) {
        int point = pointOf(utf8, from, to);
        long plain = plainDigits(utf8, from, to, point);
        int scale = Math.max(to - point - 1, 0);
        // One division of two numbers that the type holds exactly is rounded correctly. Only the text knows of -0.
        if (plain != NOT_PLAIN && (plain != 0 || utf8[from] != '-')) {
            if (kind == TypeKind.DOUBLE && Math.abs(plain) <= MAX_EXACT_DOUBLE) {
                return (double) plain / (double) Decimals.powerOfTen(scale);
            }
            if (kind == TypeKind.REAL && Math.abs(plain) <= MAX_EXACT_FLOAT && scale <= MAX_EXACT_FLOAT_POWER) {
                return (float) plain / (float) Decimals.powerOfTen(scale);
            }
        }
        return parseFloat(InputText.decode(utf8, from, to), kind);
    }

    static boolean readBoolean(byte[] utf8, int from, int to) {
        if (to - from == 1 && (utf8[from] == 't' || utf8[from] == 'f')) {
            return utf8[from] == 't';
        }
        String text = InputText.decode(utf8, from, to);
        return switch (Ascii.toLowerCase(InputText.trim(text))) {
            case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> true;
            case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" -> false;
            default -> throw InputText.invalid(TypeKind.BOOLEAN, text);
        };
    }

    private static int pointOf(byte[] utf8, int from, int to) {
        for (int at = to - 1; at >= from; at--) {
            if (utf8[at] == '.') {
                return at;
            }
        }
        return to;
    }

    /// The value of one to eight digits, read as one word so that no branch depends on how many they are; else
    /// [#NOT_PLAIN].
    private static long shortDigits(byte[] utf8, int from, int to) {
        int count = to - from;
        if (count < 1 || count > Long.BYTES || from > utf8.length - Long.BYTES) {
            return NOT_PLAIN;
        }
        // The shift drops the bytes after the number, and puts zeros before it.
        long digits = (Utf8.word(utf8, from) ^ ('0' * Utf8.ONES)) << (Byte.SIZE * (Long.BYTES - count));
        if (((digits | (digits + 6 * Utf8.ONES)) & 0xF0F0_F0F0_F0F0_F0F0L) != 0) {
            return NOT_PLAIN;
        }
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF_00FF_00FF_00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000_FFFF_0000_FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFF_FFFFL;
    }

    /// The value of an optional minus and 1 to 18 digits, leaving out the byte at `point`; else [#NOT_PLAIN].
    private static long plainDigits(byte[] utf8, int from, int to, int point) {
        boolean negative = from < to && utf8[from] == '-';
        int first = negative ? from + 1 : from;
        int count = to - first - (point < to ? 1 : 0);
        if (count < 1 || count > Decimals.LONG_DIGITS) {
            return NOT_PLAIN;
        }
        long value = 0;
        for (int at = first; at < to; at++) {
            int digit = utf8[at] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (at != point) {
                return NOT_PLAIN;
            }
        }
        return negative ? -value : value;
    }

    private static BigDecimal parseDecimal(String text) {
        String number = InputText.trim(text);
        Matcher parts = NUMBER.matcher(number);
        if (!parts.matches()) {
            throw NOT_FINITE.matcher(number).matches()
                    ? Decimals.notFinite()
                    : InputText.invalid(TypeKind.DECIMAL, text);
        }
        // Checked first, because parsing takes time in the square of the length.
        if (number.length() > Decimals.MAX_WHOLE_DIGITS + Decimals.MAX_SCALE + 2
                || (parts.group(2) != null
                        && Math.abs(Double.parseDouble(parts.group(2))) >= Integer.MAX_VALUE / 2.0)) {
            throw Decimals.overflow();
        }
        return Decimals.checked(new BigDecimal(number));
    }

    private static double parseFloat(String text, TypeKind kind) {
        String number = InputText.trim(text);
        Matcher parts = NUMBER.matcher(number);
        if (!parts.matches()) {
            if (!NOT_FINITE.matcher(number).matches()) {
                throw InputText.invalid(kind, text);
            }
            double infinity = number.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            return Ascii.toLowerCase(number).endsWith("nan") ? Double.NaN : infinity;
        }
        double value = kind == TypeKind.REAL ? Float.parseFloat(number) : Double.parseDouble(number);
        if (Double.isInfinite(value)
                || (value == 0 && CharMatcher.inRange('1', '9').matchesAnyOf(parts.group(1)))) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "\"%s\" is out of range for type %s", text, kind.sqlName());
        }
        return value;
    }
}
