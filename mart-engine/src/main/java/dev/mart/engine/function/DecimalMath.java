package dev.mart.engine.function;

import com.google.common.math.BigIntegerMath;
import dev.mart.engine.value.Decimals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/// Division, roots, powers and logarithms of exact numbers. Each result has the scale that PostgreSQL 15 picks: enough
/// for about 16 significant digits, by its estimate, and no less than an argument's.
public final class DecimalMath {
    private static final int SIGNIFICANT_DIGITS = 16;
    private static final int MAX_RESULT_SCALE = 1000;
    /// PostgreSQL stores digits in groups of this many, and some of its estimates count groups.
    private static final int GROUP = 4;
    private static final int GUARD_DIGITS = 20;
    private static final double MAX_EXPONENT = 6000;
    private static final double LOG10_E = 0.434294481903252;
    private static final BigDecimal TENTH = new BigDecimal("0.1");

    private DecimalMath() {}

    public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        if (divisor.signum() == 0) {
            throw MathErrors.divisionByZero();
        }
        int groups = weight(dividend) - weight(divisor) - (firstGroup(dividend) <= firstGroup(divisor) ? 1 : 0);
        return dividend.divide(divisor, scale(groups * GROUP, dividend, divisor), RoundingMode.HALF_UP);
    }

    static BigDecimal sqrt(BigDecimal value) {
        MathErrors.checkRoot(value.signum());
        int scale = scale((weight(value) + 1) * GROUP / 2 - 1, value, value);
        BigInteger root =
                BigIntegerMath.sqrt(value.movePointRight(2 * (scale + 1)).toBigInteger(), RoundingMode.DOWN);
        return new BigDecimal(root, scale + 1).setScale(scale, RoundingMode.HALF_UP);
    }

    static BigDecimal exp(BigDecimal value) {
        double estimate = value.doubleValue();
        if (Math.abs(estimate) >= MAX_EXPONENT) {
            return beyondRange(estimate, MAX_RESULT_SCALE);
        }
        int digits = (int) (estimate * LOG10_E);
        int scale = scale(digits, value, value);
        return exp(value, precision(digits + scale)).setScale(scale, RoundingMode.HALF_UP);
    }

    static BigDecimal ln(BigDecimal value) {
        int digits = logarithmDigits(value);
        int scale = scale(digits, value, value);
        return ln(value, precision(digits + scale)).setScale(scale, RoundingMode.HALF_UP);
    }

    static BigDecimal log(BigDecimal base, BigDecimal value) {
        int digits = -logarithmDigits(base) + logarithmDigits(value);
        if (base.compareTo(BigDecimal.ONE) == 0) {
            throw MathErrors.divisionByZero();
        }
        int scale = scale(digits, base, value);
        MathContext context = precision(digits + scale);
        return ln(value, context).divide(ln(base, context), scale, RoundingMode.HALF_UP);
    }

    static BigDecimal power(BigDecimal base, BigDecimal exponent) {
        BigInteger whole = exponent.toBigInteger();
        boolean isWhole = new BigDecimal(whole).compareTo(exponent) == 0;
        boolean isInteger = isWhole && whole.bitLength() < Integer.SIZE;
        MathErrors.checkPower(base.signum(), exponent.signum(), isWhole);
        if (base.signum() == 0 || exponent.signum() == 0) {
            return BigDecimal.valueOf(exponent.signum() == 0 ? 1 : 0)
                    .setScale(isInteger ? scale(0, base, base) : SIGNIFICANT_DIGITS);
        }
        // The estimate has eight digits, as PostgreSQL's does: at a power of ten they decide the scale.
        int roughScale = Math.max(8 - logarithmDigits(base.abs()), 0);
        double estimate = ln(base.abs(), precision(0))
                .setScale(roughScale, RoundingMode.HALF_UP)
                .multiply(exponent)
                .setScale(roughScale, RoundingMode.HALF_UP)
                .doubleValue();
        int digits = (int) (estimate * LOG10_E);
        int scale = isInteger ? scale(0, base, base) : scale(digits, base, exponent);
        if (Math.abs(estimate) >= (isInteger ? Decimals.MAX_WHOLE_DIGITS / LOG10_E : MAX_EXPONENT)) {
            return beyondRange(estimate, scale);
        }
        MathContext context = precision(digits + scale);
        BigDecimal magnitude = isInteger
                ? integerPower(base.abs(), whole.longValue(), context)
                : exp(ln(base.abs(), context).multiply(exponent), context);
        return (base.signum() < 0 && whole.testBit(0) ? magnitude.negate() : magnitude)
                .setScale(scale, RoundingMode.HALF_UP);
    }

    private static BigDecimal integerPower(BigDecimal base, long exponent, MathContext context) {
        // BigDecimal takes exponents of up to nine digits, and an integer may have ten.
        return base.pow((int) (exponent / 3), context)
                .pow(3, context)
                .multiply(base.pow((int) (exponent % 3), context), context);
    }

    /// Halves the argument until the Taylor series is short, then squares the sum as often.
    private static BigDecimal exp(BigDecimal value, MathContext context) {
        int halvings = value.toBigInteger().bitLength() + 8;
        BigDecimal small = value.divide(BigDecimal.TWO.pow(halvings), context);
        BigDecimal sum = BigDecimal.ONE;
        BigDecimal term = small;
        for (int n = 2; matters(term, sum, context); n++) {
            sum = sum.add(term, context);
            term = term.multiply(small).divide(BigDecimal.valueOf(n), context);
        }
        for (int i = 0; i < halvings; i++) {
            sum = sum.multiply(sum, context);
        }
        return sum;
    }

    /// Takes roots until the argument is near 1, then sums the series of `2 atanh((x - 1) / (x + 1))`.
    private static BigDecimal ln(BigDecimal value, MathContext context) {
        BigDecimal root = value;
        BigDecimal factor = BigDecimal.TWO;
        while (!isNearOne(root)) {
            root = root.round(context).sqrt(context);
            factor = factor.add(factor);
        }
        BigDecimal power = root.subtract(BigDecimal.ONE).divide(root.add(BigDecimal.ONE), context);
        BigDecimal square = power.multiply(power, context);
        BigDecimal sum = power;
        for (int n = 3; matters(power, sum, context); n += 2) {
            power = power.multiply(square, context);
            sum = sum.add(power.divide(BigDecimal.valueOf(n), context), context);
        }
        return sum.multiply(factor, context);
    }

    /// Estimates where the first digit of the natural logarithm is.
    private static int logarithmDigits(BigDecimal value) {
        MathErrors.checkLogarithm(value.signum());
        if (isNearOne(value)) {
            BigDecimal distance = value.subtract(BigDecimal.ONE);
            return distance.signum() == 0 ? 0 : (int) Decimals.wholeDigits(distance) - 1;
        }
        int digits = (int) Decimals.wholeDigits(value);
        return (int)
                Math.log10(Math.abs(Math.log(value.scaleByPowerOfTen(-digits).doubleValue()) + digits / LOG10_E));
    }

    private static boolean isNearOne(BigDecimal value) {
        return value.subtract(BigDecimal.ONE).abs().compareTo(TENTH) <= 0;
    }

    private static boolean matters(BigDecimal term, BigDecimal sum, MathContext context) {
        return term.signum() != 0 && Decimals.wholeDigits(sum) - Decimals.wholeDigits(term) <= context.getPrecision();
    }

    private static BigDecimal beyondRange(double exponent, int scale) {
        if (exponent > 0) {
            throw Decimals.overflow();
        }
        return BigDecimal.ZERO.setScale(scale);
    }

    private static MathContext precision(int digits) {
        return new MathContext(Math.max(digits, 0) + GUARD_DIGITS);
    }

    private static int scale(int wholeDigits, BigDecimal argument, BigDecimal other) {
        long least = Math.max(argument.scale(), other.scale());
        return Math.clamp(Math.max(SIGNIFICANT_DIGITS - (long) wholeDigits, least), 0, MAX_RESULT_SCALE);
    }

    /// The place of the first group of digits that is not zero, where 0 is the group before the point.
    private static int weight(BigDecimal value) {
        return value.signum() == 0 ? 0 : (int) Math.floorDiv(Decimals.wholeDigits(value) - 1, GROUP);
    }

    private static int firstGroup(BigDecimal value) {
        // Cutting off the fraction first spares intValue its slow way round through BigInteger.
        return Math.abs(value.scaleByPowerOfTen(-GROUP * weight(value))
                .setScale(0, RoundingMode.DOWN)
                .intValue());
    }
}
