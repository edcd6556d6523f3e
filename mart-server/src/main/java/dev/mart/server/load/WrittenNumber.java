package dev.mart.server.load;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A number as people write it: grouped, with a currency sign, or negative as accountants have it.
///
/// @param currency its sign, or empty
record WrittenNumber(BigDecimal value, String currency, Look look) {
    enum Look {
        AMOUNT,
        /// Like +4930123, 555 123 456 or 12E3, which are numbers only among others that plainly are.
        DOUBTFUL,
        /// With a leading zero, which a number would lose.
        CODE
    }

    private static final int MAX_LENGTH = 400;
    private static final String SPACES = " \u00A0\u202F\u2009";
    private static final Pattern CURRENCY =
            Pattern.compile("^([-+(]?)(\\p{Sc})[" + SPACES + "]?|[" + SPACES + "]?(\\p{Sc})([-)]?)$");
    private static final Pattern WITH_POINT = pattern(',', '.');
    private static final Pattern WITH_COMMA = pattern('.', ',');
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?inf(?:inity)?");

    private static Pattern pattern(char group, char mark) {
        String lakhs = group == ',' ? "|[1-9]\\d?(?:,\\d\\d)+,\\d{3}" : "";
        String whole =
                "\\d*+|[1-9]\\d{0,2}(?<group>[" + group + SPACES + "'\u2019])\\d{3}(?:\\k<group>\\d{3})*" + lakhs;
        return Pattern.compile("(?<sign>[-+(]?)(?<whole>" + whole + ")(?:[" + mark
                + "](?<fraction>\\d++))?(?<exponent>[eE][-+]?\\d{1,3})?(?<end>[-)]?)");
    }

    /// Null if the text is not a number with that mark.
    static @Nullable WrittenNumber parse(String text, DecimalMark mark) {
        if (text.length() > MAX_LENGTH) {
            return null;
        }
        String bare = text.replace('\u2212', '-');
        String currency = "";
        Matcher sign = CURRENCY.matcher(bare);
        if (sign.find()) {
            boolean leads = sign.group(2) != null;
            currency = sign.group(leads ? 2 : 3);
            bare = sign.replaceFirst(leads ? "$1" : "$4");
        }
        Matcher parts = (mark == DecimalMark.POINT ? WITH_POINT : WITH_COMMA).matcher(bare);
        return parts.matches() ? of(parts, currency) : null;
    }

    private static @Nullable WrittenNumber of(Matcher parts, String currency) {
        String signs = parts.group("sign") + "|" + parts.group("end");
        String whole = DIGIT.retainFrom(parts.group("whole"));
        String fraction = parts.group("fraction");
        String exponent = Strings.nullToEmpty(parts.group("exponent"));
        boolean negative = signs.equals("-|") || signs.equals("|-") || signs.equals("(|)");
        if ((whole.isEmpty() && fraction == null) || !(negative || signs.equals("|") || signs.equals("+|"))) {
            return null;
        }
        BigDecimal value =
                new BigDecimal((negative ? "-" : "") + whole + (fraction == null ? "" : "." + fraction) + exponent);
        boolean doubtful = fraction == null
                && currency.isEmpty()
                && (signs.equals("+|") || " ".equals(parts.group("group")) || exponent.matches(".\\d+"));
        return new WrittenNumber(
                value,
                currency,
                whole.length() > 1 && whole.startsWith("0") ? Look.CODE : doubtful ? Look.DOUBTFUL : Look.AMOUNT);
    }

    static boolean isNotFinite(String text) {
        return NOT_FINITE.matcher(text).matches();
    }

    /// Whether two readings of one text are the same number, so that the mark does not matter.
    static boolean agree(@Nullable WrittenNumber one, @Nullable WrittenNumber other) {
        return one == null ? other == null : other != null && one.value.compareTo(other.value) == 0;
    }
}
