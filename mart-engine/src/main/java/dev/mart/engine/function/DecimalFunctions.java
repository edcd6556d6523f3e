package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.BIGINT;
import static dev.mart.common.type.TypeKind.DECIMAL;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.engine.function.Overload.Trait.SAFE;

import com.google.common.math.BigIntegerMath;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.Decimals;
import dev.mart.engine.vector.FlatVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/// Operators and functions on NUMERIC. The common ones try [CompactDecimals] first.
final class DecimalFunctions {

    private static final int MAX_FACTORIAL = 32_177;

    private DecimalFunctions() {}

    static void register(Registry registry) {
        registry.define("+", DECIMAL, DECIMAL)
                .kernel(
                        DECIMAL,
                        either(
                                arguments -> CompactDecimals.add(arguments, 1),
                                row -> row.decimal(0).add(row.decimal(1))));
        registry.define("-", DECIMAL, DECIMAL)
                .kernel(
                        DECIMAL,
                        either(
                                arguments -> CompactDecimals.add(arguments, -1),
                                row -> row.decimal(0).subtract(row.decimal(1))));
        registry.define("*", DECIMAL, DECIMAL)
                .kernel(DECIMAL, either(CompactDecimals::multiply, row -> multiply(row.decimal(0), row.decimal(1))));
        registry.define("/", DECIMAL, DECIMAL).decimals(row -> DecimalMath.divide(row.decimal(0), row.decimal(1)));
        registry.define("div", DECIMAL, DECIMAL).decimals(row -> quotient(row.decimal(0), row.decimal(1)));
        registry.define("% mod", DECIMAL, DECIMAL)
                .decimals(row -> row.decimal(0)
                        .subtract(quotient(row.decimal(0), row.decimal(1)).multiply(row.decimal(1))));
        registry.define("+", DECIMAL).with(SAFE).kernel(DECIMAL, arguments -> arguments.get(0));
        registry.define("-", DECIMAL)
                .with(SAFE)
                .kernel(
                        DECIMAL,
                        either(
                                arguments -> CompactDecimals.changeSign(arguments, value -> -value),
                                row -> row.decimal(0).negate()));
        registry.define("@ abs", DECIMAL)
                .with(SAFE)
                .kernel(
                        DECIMAL,
                        either(
                                arguments -> CompactDecimals.changeSign(arguments, Math::abs),
                                row -> row.decimal(0).abs()));
        registry.define("sign", DECIMAL)
                .with(SAFE)
                .decimals(row -> BigDecimal.valueOf(row.decimal(0).signum()));

        registry.define("round", DECIMAL)
                .optional(INTEGER)
                .kernel(DECIMAL, rounding(RoundingMode.HALF_UP, Decimals::divideRounding));
        registry.define("trunc", DECIMAL)
                .optional(INTEGER)
                .with(SAFE)
                .kernel(DECIMAL, rounding(RoundingMode.DOWN, Math::divideExact));
        registry.define("ceil ceiling", DECIMAL).kernel(DECIMAL, rounding(RoundingMode.CEILING, Math::ceilDiv));
        registry.define("floor", DECIMAL).kernel(DECIMAL, rounding(RoundingMode.FLOOR, Math::floorDiv));
        registry.define("scale", DECIMAL)
                .with(SAFE)
                .longs(INTEGER, row -> row.decimal(0).scale());
        registry.define("min_scale", DECIMAL)
                .with(SAFE)
                .longs(
                        INTEGER,
                        row -> Math.max(row.decimal(0).stripTrailingZeros().scale(), 0));
        registry.define("trim_scale", DECIMAL)
                .with(SAFE)
                .decimals(row -> row.decimal(0).stripTrailingZeros());

        registry.define("sqrt", DECIMAL).decimals(row -> DecimalMath.sqrt(row.decimal(0)));
        registry.define("exp", DECIMAL).decimals(row -> DecimalMath.exp(row.decimal(0)));
        registry.define("ln", DECIMAL).decimals(row -> DecimalMath.ln(row.decimal(0)));
        registry.define("log log10", DECIMAL).decimals(row -> DecimalMath.log(BigDecimal.TEN, row.decimal(0)));
        registry.define("log", DECIMAL, DECIMAL).decimals(row -> DecimalMath.log(row.decimal(0), row.decimal(1)));
        registry.define("^ power pow", DECIMAL, DECIMAL)
                .decimals(row -> DecimalMath.power(row.decimal(0), row.decimal(1)));
        registry.define("gcd", DECIMAL, DECIMAL).decimals(row -> gcd(row.decimal(0), row.decimal(1)));
        registry.define("lcm", DECIMAL, DECIMAL).decimals(row -> lcm(row.decimal(0), row.decimal(1)));
        registry.define("factorial", BIGINT).decimals(row -> factorial(row.int64(0)));
        registry.define("width_bucket", DECIMAL, DECIMAL, DECIMAL, INTEGER)
                .longs(INTEGER, row -> bucket(row.decimal(0), row.decimal(1), row.decimal(2), row.int32(3)));
    }

    private static Kernel either(
            Function<Arguments, @Nullable FlatVector> compact, Function<Row, @Nullable BigDecimal> exact) {
        Kernel rowByRow = RowKernels.decimals(exact);
        return arguments -> {
            FlatVector result = compact.apply(arguments);
            return result != null ? result : rowByRow.apply(arguments);
        };
    }

    private static Kernel rounding(RoundingMode mode, LongBinaryOperator divide) {
        return either(
                arguments -> CompactDecimals.round(arguments, divide),
                row -> row.decimal(0)
                        .setScale(
                                Math.clamp(row.int32(1, 0), -Decimals.MAX_WHOLE_DIGITS - 1, Decimals.MAX_SCALE), mode));
    }

    private static BigDecimal multiply(BigDecimal left, BigDecimal right) {
        BigDecimal product = left.multiply(right);
        return product.scale() > Decimals.MAX_SCALE
                ? product.setScale(Decimals.MAX_SCALE, RoundingMode.HALF_UP)
                : product;
    }

    private static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor) {
        if (divisor.signum() == 0) {
            throw MathErrors.divisionByZero();
        }
        return dividend.divide(divisor, 0, RoundingMode.DOWN);
    }

    private static BigDecimal gcd(BigDecimal a, BigDecimal b) {
        int scale = Math.max(a.scale(), b.scale());
        return new BigDecimal(
                a.setScale(scale).unscaledValue().gcd(b.setScale(scale).unscaledValue()), scale);
    }

    private static BigDecimal lcm(BigDecimal a, BigDecimal b) {
        BigDecimal gcd = gcd(a, b);
        return gcd.signum() == 0 ? gcd : quotient(a, gcd).multiply(b).abs().setScale(gcd.scale());
    }

    private static BigDecimal factorial(long number) {
        if (number < 0) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "factorial of a negative number is undefined");
        }
        if (number > MAX_FACTORIAL) {
            throw Decimals.overflow();
        }
        return new BigDecimal(BigIntegerMath.factorial((int) number));
    }

    private static long bucket(BigDecimal value, BigDecimal first, BigDecimal last, int count) {
        MathErrors.checkBuckets(count, first.compareTo(last) == 0);
        BigDecimal buckets = BigDecimal.valueOf(count);
        BigDecimal before = value.subtract(first).multiply(buckets).divide(last.subtract(first), 0, RoundingMode.FLOOR);
        return before.signum() < 0 ? 0 : before.min(buckets).longValue() + 1;
    }
}
