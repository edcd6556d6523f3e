package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.DOUBLE;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.REAL;
import static dev.mart.engine.function.Overload.Trait.SAFE;
import static dev.mart.engine.function.Overload.Trait.VOLATILE;

import dev.mart.common.type.TypeKind;
import dev.mart.engine.vector.DoubleVector;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;

/// Operators and functions on REAL and DOUBLE PRECISION, bar trigonometry. NaN and the infinities pass through, but
/// finite arguments never overflow or underflow in silence.
final class FloatFunctions {
    private enum Operator {
        ADD("+"),
        SUBTRACT("-"),
        MULTIPLY("*"),
        DIVIDE("/");

        final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }
    }

    private FloatFunctions() {}

    static void register(Registry registry) {
        for (TypeKind kind : List.of(REAL, DOUBLE)) {
            for (Operator operator : Operator.values()) {
                registry.define(operator.symbol, kind, REAL)
                        .kernel(kind, arguments -> arithmetic(operator, kind, arguments));
                registry.define(operator.symbol, kind, DOUBLE)
                        .kernel(DOUBLE, arguments -> arithmetic(operator, DOUBLE, arguments));
            }
            registry.define("+", kind).with(SAFE).kernel(kind, arguments -> arguments.get(0));
            registry.define("-", kind).with(SAFE).kernel(kind, RowKernels.doubles(kind, row -> -row.float64(0)));
            registry.define("@ abs", kind)
                    .with(SAFE)
                    .kernel(kind, RowKernels.doubles(kind, row -> Math.abs(row.float64(0))));
        }
        total(registry, "round", Math::rint);
        total(registry, "trunc", value -> value < 0 ? Math.ceil(value) : Math.floor(value));
        total(registry, "ceil ceiling", Math::ceil);
        total(registry, "floor", Math::floor);
        total(registry, "sign", value -> value > 0 ? 1 : value < 0 ? -1 : 0);
        total(registry, "||/ cbrt", Math::cbrt);
        registry.define("|/ sqrt", DOUBLE).doubles(row -> {
            MathErrors.checkRoot(row.float64(0));
            return Math.sqrt(row.float64(0));
        });
        registry.define("exp", DOUBLE).doubles(row -> {
            boolean infinite = Double.isInfinite(row.float64(0));
            return MathErrors.checked(Math.exp(row.float64(0)), infinite, infinite);
        });
        registry.define("ln", DOUBLE).doubles(row -> Math.log(positive(row.float64(0))));
        registry.define("log log10", DOUBLE).doubles(row -> Math.log10(positive(row.float64(0))));
        registry.define("^ power pow", DOUBLE, DOUBLE).doubles(row -> power(row.float64(0), row.float64(1)));
        registry.define("width_bucket", DOUBLE, DOUBLE, DOUBLE, INTEGER)
                .longs(INTEGER, row -> bucket(row.float64(0), row.float64(1), row.float64(2), row.int32(3)));
        registry.define("random")
                .with(SAFE, VOLATILE)
                .doubles(_ -> ThreadLocalRandom.current().nextDouble());
    }

    /// Defines a function that has a value for every argument.
    static void total(Registry registry, String names, DoubleUnaryOperator function) {
        registry.define(names, DOUBLE).with(SAFE).doubles(row -> function.applyAsDouble(row.float64(0)));
    }

    private static DoubleVector arithmetic(Operator operator, TypeKind kind, Arguments arguments) {
        double[] left = ((DoubleVector) arguments.get(0)).values();
        double[] right = ((DoubleVector) arguments.get(1)).values();
        int leftMask = arguments.mask(0);
        int rightMask = arguments.mask(1);
        boolean[] nulls = arguments.nulls();
        double[] results = new double[arguments.rows()];
        // The compiler lifts the tests of the operator and the kind out of the loop.
        for (int i = 0; i < results.length; i++) {
            double a = left[i & leftMask];
            double b = right[i & rightMask];
            double exact = operator == Operator.ADD
                    ? a + b
                    : operator == Operator.SUBTRACT ? a - b : operator == Operator.MULTIPLY ? a * b : a / b;
            results[i] = kind == REAL ? (float) exact : exact;
        }
        for (int i = 0; i < results.length; i++) {
            if ((results[i] == 0 || !Double.isFinite(results[i])) && (nulls == null || !nulls[i])) {
                check(operator, left[i & leftMask], right[i & rightMask], results[i]);
            }
        }
        return new DoubleVector(results, nulls);
    }

    private static void check(Operator operator, double left, double right, double result) {
        if (operator == Operator.DIVIDE && right == 0 && !Double.isNaN(left)) {
            throw MathErrors.divisionByZero();
        }
        boolean infinite = Double.isInfinite(left) || Double.isInfinite(right);
        boolean scales = operator == Operator.MULTIPLY || operator == Operator.DIVIDE;
        MathErrors.checked(result, infinite, !scales || infinite || left == 0 || right == 0);
    }

    private static double positive(double value) {
        MathErrors.checkLogarithm(value);
        return value;
    }

    private static double power(double base, double exponent) {
        if (base == 1 || (base == -1 && Double.isInfinite(exponent))) {
            return 1;
        }
        MathErrors.checkPower(base, exponent, Double.isNaN(exponent) || Math.floor(exponent) == exponent);
        boolean infinite = Double.isInfinite(base) || Double.isInfinite(exponent);
        return MathErrors.checked(Math.pow(base, exponent), infinite, infinite || base == 0);
    }

    private static long bucket(double value, double first, double last, int count) {
        MathErrors.checkBuckets(count, first == last);
        if (Double.isNaN(value) || Double.isNaN(first) || Double.isNaN(last)) {
            throw MathErrors.invalidBuckets("operand, lower bound, and upper bound cannot be NaN");
        }
        if (Double.isInfinite(first) || Double.isInfinite(last)) {
            throw MathErrors.invalidBuckets("lower and upper bounds must be finite");
        }
        if (first > last) {
            return bucket(-value, -first, -last, count);
        }
        return value < first ? 0 : value >= last ? count + 1L : (long) (count * (value - first) / (last - first) + 1);
    }
}
