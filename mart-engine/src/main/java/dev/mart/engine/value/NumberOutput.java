package dev.mart.engine.value;

import dev.mart.common.type.TypeKind;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.FlatVector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/// Writes numbers as text.
final class NumberOutput {
    private NumberOutput() {}

    static void writeInteger(long value, ByteOutput out) {
        if (value < 0) {
            out.writeByte('-');
        }
        out.writeDigits(value, 1);
    }

    static void writeDecimal(FlatVector values, int row, ByteOutput out) {
        if (!(values instanceof DecimalVector compact) || compact.scale() > Decimals.LONG_DIGITS) {
            out.write(BigDecimalVector.decimalAt(values, row).toPlainString());
            return;
        }
        long unscaled = compact.unscaled()[row];
        long one = Decimals.powerOfTen(compact.scale());
        if (unscaled < 0) {
            out.writeByte('-');
        }
        out.writeDigits(unscaled / one, 1);
        if (compact.scale() > 0) {
            out.writeByte('.');
            out.writeDigits(unscaled % one, compact.scale());
        }
    }

    /// Writes the fewest digits that read back as `value`, with an exponent where C's `%g` would have one.
    static void writeFloat(double value, TypeKind kind, ByteOutput out) {
        if (!Double.isFinite(value)) {
            out.write(Double.toString(value));
            return;
        }
        if (Double.doubleToRawLongBits(value) < 0) {
            out.writeByte('-');
        }
        BigDecimal digits = shortest(Math.abs(value), kind == TypeKind.REAL).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent >= -4 && exponent < (kind == TypeKind.REAL ? 6 : 15)) {
            out.write(digits.toPlainString());
        } else {
            out.write(digits.scaleByPowerOfTen(-exponent).toPlainString());
            out.write(exponent < 0 ? "e-" : "e+");
            out.writeDigits(exponent, 2);
        }
    }

    /// Java's digits are PostgreSQL's but at the extremes, where it may use two digits when one would do, or a decimal
    /// exactly halfway to the next float.
    private static BigDecimal shortest(double value, boolean single) {
        double above = single ? Math.ulp((float) value) : Math.ulp(value);
        if (value == 0 || (above < 1 && value >= (single ? Float.MIN_NORMAL : Double.MIN_NORMAL))) {
            return new BigDecimal(single ? Float.toString((float) value) : Double.toString(value));
        }
        double below = value - (single ? Math.nextDown((float) value) : Math.nextDown(value));
        BigDecimal exact = new BigDecimal(value);
        BigDecimal low = exact.subtract(new BigDecimal(below).divide(BigDecimal.TWO));
        BigDecimal high = exact.add(new BigDecimal(above).divide(BigDecimal.TWO));
        for (int precision = 1; ; precision++) {
            for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
                BigDecimal candidate = exact.round(new MathContext(precision, mode));
                if (candidate.compareTo(low) > 0 && candidate.compareTo(high) < 0) {
                    return candidate;
                }
            }
        }
    }
}
