package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.DOUBLE;
import static dev.mart.engine.function.Overload.Trait.SAFE;

import java.util.function.DoubleUnaryOperator;

/// Circular and hyperbolic functions. Those in degrees are scaled so as to be exact at 0, 30, 45, 60 and 90.
final class TrigonometricFunctions {
    private static final double RADIANS_PER_DEGREE = Math.PI / 180;
    private static final double SIN_30 = Math.sin(30 * RADIANS_PER_DEGREE);
    private static final double VERSINE_60 = 1 - Math.cos(60 * RADIANS_PER_DEGREE);
    /// Above this, adding 1 to the square of a number changes nothing.
    private static final double HUGE = 0x1p28;

    private TrigonometricFunctions() {}

    static void register(Registry registry) {
        registry.define("pi").with(SAFE).doubles(_ -> Math.PI);
        scaling(registry, "degrees", radians -> radians / RADIANS_PER_DEGREE);
        scaling(registry, "radians", degrees -> degrees * RADIANS_PER_DEGREE);

        double largest = Double.MAX_VALUE;
        within(registry, "sin", -largest, largest, Math::sin);
        within(registry, "cos", -largest, largest, Math::cos);
        within(registry, "tan", -largest, largest, Math::tan);
        within(registry, "cot", -largest, largest, value -> 1 / Math.tan(value));
        within(registry, "asin", -1, 1, Math::asin);
        within(registry, "acos", -1, 1, Math::acos);
        FloatFunctions.total(registry, "atan", Math::atan);
        registry.define("atan2", DOUBLE, DOUBLE).with(SAFE).doubles(row -> Math.atan2(row.float64(0), row.float64(1)));

        within(registry, "sind", -largest, largest, TrigonometricFunctions::sind);
        within(registry, "cosd", -largest, largest, TrigonometricFunctions::cosd);
        within(registry, "tand", -largest, largest, angle -> sind(angle) / cosd(angle) / (sind(45) / cosd(45)) + 0.0);
        within(registry, "cotd", -largest, largest, angle -> cosd(angle) / sind(angle) / (cosd(45) / sind(45)) + 0.0);
        within(registry, "asind", -1, 1, value -> Math.copySign(asind(Math.abs(value)), value));
        within(registry, "acosd", -1, 1, value -> value < 0 ? 90 + asind(-value) : acosd(value));
        FloatFunctions.total(registry, "atand", value -> Math.atan(value) / Math.atan(1) * 45);
        registry.define("atan2d", DOUBLE, DOUBLE)
                .with(SAFE)
                .doubles(row -> Math.atan2(row.float64(0), row.float64(1)) / Math.atan(1) * 45);

        FloatFunctions.total(registry, "sinh", Math::sinh);
        FloatFunctions.total(registry, "cosh", Math::cosh);
        FloatFunctions.total(registry, "tanh", Math::tanh);
        FloatFunctions.total(registry, "asinh", value -> Math.copySign(asinh(Math.abs(value)), value));
        within(registry, "acosh", 1, Double.POSITIVE_INFINITY, TrigonometricFunctions::acosh);
        within(registry, "atanh", -1, 1, value -> Math.copySign(atanh(Math.abs(value)), value));
    }

    private static void scaling(Registry registry, String name, DoubleUnaryOperator function) {
        registry.define(name, DOUBLE).doubles(row -> {
            double value = row.float64(0);
            return MathErrors.checked(function.applyAsDouble(value), Double.isInfinite(value), value == 0);
        });
    }

    private static void within(
            Registry registry, String name, double least, double most, DoubleUnaryOperator function) {
        registry.define(name, DOUBLE).doubles(row -> {
            double value = row.float64(0);
            if (value < least || value > most) {
                throw MathErrors.inputOutOfRange();
            }
            return Double.isNaN(value) ? value : function.applyAsDouble(value);
        });
    }

    private static double sind(double degrees) {
        double angle = degrees % 360;
        if (angle < 0 || angle > 180) {
            return -sind(angle < 0 ? -angle : 360 - angle);
        }
        if (angle > 90) {
            return sind(180 - angle);
        }
        return angle <= 30 ? Math.sin(angle * RADIANS_PER_DEGREE) / SIN_30 / 2 : cosd(90 - angle);
    }

    private static double cosd(double degrees) {
        double angle = Math.abs(degrees % 360);
        if (angle > 90) {
            return angle > 180 ? cosd(360 - angle) : -cosd(180 - angle);
        }
        return angle <= 60 ? 1 - (1 - Math.cos(angle * RADIANS_PER_DEGREE)) / VERSINE_60 / 2 : sind(90 - angle);
    }

    private static double asind(double positive) {
        return positive <= 0.5 ? Math.asin(positive) / Math.asin(0.5) * 30 : 90 - acosd(positive);
    }

    private static double acosd(double positive) {
        return positive <= 0.5 ? 90 - asind(positive) : Math.acos(positive) / Math.acos(0.5) * 60;
    }

    private static double asinh(double positive) {
        if (positive > HUGE) {
            return Math.log(positive) + Math.log(2);
        }
        double root = Math.sqrt(positive * positive + 1);
        return positive > 2
                ? Math.log(2 * positive + 1 / (root + positive))
                : Math.log1p(positive + positive * positive / (1 + root));
    }

    private static double acosh(double value) {
        if (value > HUGE) {
            return asinh(value);
        }
        double excess = value - 1;
        return value > 2
                ? Math.log(2 * value - 1 / (value + Math.sqrt(value * value - 1)))
                : Math.log1p(excess + Math.sqrt(2 * excess + excess * excess));
    }

    private static double atanh(double positive) {
        double twice = 2 * positive;
        return Math.log1p(positive < 0.5 ? twice + twice * positive / (1 - positive) : twice / (1 - positive)) / 2;
    }
}
