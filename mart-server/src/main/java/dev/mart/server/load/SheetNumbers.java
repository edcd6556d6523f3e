package dev.mart.server.load;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Spells the numbers of a sheet. Dates, times and codes are stored as numbers too, and only their formats tell.
final class SheetNumbers {
    private enum Meaning {
        NUMBER,
        CODE,
        DATE,
        TIME,
        DURATION
    }

    /// Spreadsheets show 15 digits. Those beyond are the noise of binary fractions.
    static final MathContext SHOWN = new MathContext(15, RoundingMode.HALF_EVEN);

    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm");
    private static final int MAX_SERIAL = 2_958_465;
    private static final int MAX_PLAIN_SCALE = 40;
    private static final long MILLIS_PER_DAY = Duration.ofDays(1).toMillis();

    /// The 1900 system counts a 29 February 1900, which never was, as its day 60.
    private static final int FALSE_LEAP_DAY = 60;

    private final boolean from1904;
    private final Map<Integer, Meaning> meanings = new HashMap<>();

    SheetNumbers(boolean from1904) {
        this.from1904 = from1904;
    }

    String spell(BigDecimal number, @Nullable Integer formatId, @Nullable String format) {
        String pattern = Strings.nullToEmpty(format);
        Meaning meaning =
                formatId == null ? Meaning.NUMBER : meanings.computeIfAbsent(formatId, id -> meaningOf(id, pattern));
        double days = number.doubleValue();
        long millis = Math.round(days * MILLIS_PER_DAY);
        boolean fitsFormat = days >= 0 && (days <= MAX_SERIAL || meaning == Meaning.CODE);
        return switch (fitsFormat ? meaning : Meaning.NUMBER) {
            case NUMBER -> plain(number);
            case CODE -> days == Math.rint(days) ? code(plain(number), pattern) : plain(number);
            case DATE -> moment(millis);
            case TIME -> millis < MILLIS_PER_DAY ? clock(millis) : moment(millis);
            case DURATION -> clock(millis);
        };
    }

    private static Meaning meaningOf(int id, String format) {
        String letters = LITERALS.matcher(Ascii.toLowerCase(format)).replaceAll("");
        // These built-in formats are dates in every language, and a workbook does not spell them out.
        boolean builtInDate = (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
        if (letters.contains("[")) {
            return Meaning.DURATION;
        }
        if (builtInDate || CharMatcher.anyOf("dy").matchesAnyOf(letters)) {
            return Meaning.DATE;
        }
        if (CharMatcher.anyOf("hs").matchesAnyOf(letters)) {
            return Meaning.TIME;
        }
        return letters.contains("m") ? Meaning.DATE : bare(format).matches("00+(-0+)*") ? Meaning.CODE : Meaning.NUMBER;
    }

    /// The digits as a format like `00000-0000` shows them.
    private static String code(String digits, String format) {
        String places = bare(format);
        StringBuilder shown =
                new StringBuilder(Strings.padStart(digits, CharMatcher.is('0').countIn(places), '0'));
        for (int hyphen = places.lastIndexOf('-'); hyphen >= 0; hyphen = places.lastIndexOf('-', hyphen - 1)) {
            shown.insert(shown.length() - (places.length() - 1 - hyphen), '-');
        }
        return shown.toString();
    }

    /// Without the marks that make a hyphen a literal.
    private static String bare(String format) {
        return CharMatcher.anyOf("\\\"").removeFrom(format);
    }

    private static String plain(BigDecimal number) {
        BigDecimal shown = (number.scale() > 0 ? number.round(SHOWN) : number).stripTrailingZeros();
        return Math.abs(shown.scale()) > MAX_PLAIN_SCALE ? shown.toString() : shown.toPlainString();
    }

    private String moment(long millis) {
        long day = millis / MILLIS_PER_DAY;
        LocalDate date = from1904
                ? LocalDate.of(1904, 1, 1).plusDays(day)
                : LocalDate.of(1899, 12, day < FALSE_LEAP_DAY ? 31 : 30).plusDays(day);
        return millis % MILLIS_PER_DAY == 0 ? date.toString() : date + " " + clock(millis % MILLIS_PER_DAY);
    }

    private static String clock(long millis) {
        Duration time = Duration.ofMillis(millis);
        return String.format(
                        Locale.ROOT,
                        "%02d:%02d:%02d.%03d",
                        time.toHours(),
                        time.toMinutesPart(),
                        time.toSecondsPart(),
                        time.toMillisPart())
                .replace(".000", "");
    }
}
