package dev.mart.engine.function;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;

/// The errors and domain checks that exact and floating-point functions share.
final class MathErrors {
    private MathErrors() {}

    static SqlError divisionByZero() {
        return SqlError.of(SqlState.DIVISION_BY_ZERO, "division by zero");
    }

    static SqlError inputOutOfRange() {
        return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "input is out of range");
    }

    /// Refuses a float result that is infinite or zero only because the type cannot hold it.
    @CanIgnoreReturnValue
    static double checked(double result, boolean mayBeInfinite, boolean mayBeZero) {
        if ((Double.isInfinite(result) && !mayBeInfinite) || (result == 0 && !mayBeZero)) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "value out of range: %s",
                    result == 0 ? "underflow" : "overflow");
        }
        return result;
    }

    static void checkRoot(double sign) {
        if (sign < 0) {
            throw SqlError.of(
                    SqlState.INVALID_ARGUMENT_FOR_POWER_FUNCTION, "cannot take square root of a negative number");
        }
    }

    static void checkLogarithm(double sign) {
        if (sign <= 0) {
            throw SqlError.of(
                    SqlState.INVALID_ARGUMENT_FOR_LOG,
                    "cannot take logarithm of %s",
                    sign == 0 ? "zero" : "a negative number");
        }
    }

    static void checkPower(double baseSign, double exponentSign, boolean wholeExponent) {
        if (baseSign == 0 && exponentSign < 0) {
            throw SqlError.of(
                    SqlState.INVALID_ARGUMENT_FOR_POWER_FUNCTION, "zero raised to a negative power is undefined");
        }
        if (baseSign < 0 && !wholeExponent) {
            throw SqlError.of(
                    SqlState.INVALID_ARGUMENT_FOR_POWER_FUNCTION,
                    "a negative number raised to a non-integer power yields a complex result");
        }
    }

    static void checkBuckets(int count, boolean boundsEqual) {
        if (count <= 0) {
            throw invalidBuckets("count must be greater than zero");
        }
        if (boundsEqual) {
            throw invalidBuckets("lower bound cannot equal upper bound");
        }
    }

    static SqlError invalidBuckets(String problem) {
        return SqlError.of(SqlState.INVALID_ARGUMENT_FOR_WIDTH_BUCKET_FUNCTION, "%s", problem);
    }
}
