package dev.mart.server.load;

import dev.mart.common.type.SqlType;
import dev.mart.engine.value.Decimals;
import java.math.BigDecimal;

/// The sizes of a column's numbers, and the type that holds them all.
final class Digits {
    /// More fractional digits than this are not money, but a measurement that was printed from a float.
    private static final int MAX_EXACT_SCALE = 9;

    static final int DOUBLE_DIGITS = 17;

    /// Room for the cents of a later file.
    private static final int MIN_SCALE = 2;

    private int whole;
    private int scale;
    private int significant;
    private boolean fractional;
    private boolean negative;
    private boolean beyondLong;
    private boolean infinite;

    /// Adds a number for which [PlainValues#scaleOf] gave `valueScale`.
    void addPlain(byte[] utf8, int from, int to, int valueScale) {
        int first = utf8[from] == '-' ? from + 1 : from;
        int wholeDigits = to - first - (valueScale == 0 ? 0 : valueScale + 1);
        negative |= first > from;
        whole = Math.max(whole, wholeDigits);
        scale = Math.max(scale, valueScale);
        significant = Math.max(significant, wholeDigits + valueScale);
        fractional |= valueScale > 1 || (valueScale == 1 && utf8[to - 1] != '0');
    }

    void add(BigDecimal value) {
        negative |= value.signum() < 0;
        whole = Math.max(whole, value.precision() - value.scale());
        scale = Math.max(scale, value.scale());
        significant = Math.max(significant, value.precision());
        fractional |= value.scale() > 1 || value.stripTrailingZeros().scale() > 0;
        beyondLong |= value.toBigInteger().bitLength() >= Long.SIZE;
    }

    void addInfinity() {
        infinite = true;
    }

    void add(Digits other) {
        whole = Math.max(whole, other.whole);
        scale = Math.max(scale, other.scale);
        significant = Math.max(significant, other.significant);
        fractional |= other.fractional;
        negative |= other.negative;
        beyondLong |= other.beyondLong;
        infinite |= other.infinite;
    }

    boolean hasInfinity() {
        return infinite;
    }

    /// Whether they could be a spreadsheet's numbers for the days of our time.
    boolean mayBeDayNumbers() {
        return whole == "45296".length() && !negative;
    }

    /// Whether some value is one that no telephone number or code would be.
    boolean areAmounts() {
        return fractional || negative;
    }

    /// Whole numbers count as such when they end in .0, as data frames write those of a column with gaps.
    SqlType type() {
        int typeScale = fractional ? Math.max(scale, MIN_SCALE) : 0;
        boolean fitsDecimal = whole + typeScale <= SqlType.MAX_DECIMAL_PRECISION;
        if (infinite || (significant <= DOUBLE_DIGITS && (scale > MAX_EXACT_SCALE || !fitsDecimal))) {
            return SqlType.DOUBLE;
        }
        if (!fractional && !beyondLong) {
            return SqlType.BIGINT;
        }
        return !fitsDecimal
                ? SqlType.NUMERIC
                : SqlType.decimal(
                        whole + typeScale <= Decimals.LONG_DIGITS
                                ? Decimals.LONG_DIGITS
                                : SqlType.MAX_DECIMAL_PRECISION,
                        typeScale);
    }
}
