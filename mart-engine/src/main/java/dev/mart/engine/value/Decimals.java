package dev.mart.engine.value;

import com.google.common.math.LongMath;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.engine.vector.DecimalBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.LongStream;

/// The digits and limits of exact numbers.
public final class Decimals {
    /// Any number of this many digits fits a `long`.
    public static final int LONG_DIGITS = 18;
    /// PostgreSQL's limits on a `numeric` of no declared precision.
    public static final int MAX_WHOLE_DIGITS = 131_072;
    public static final int MAX_SCALE = 16_383;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

    private Decimals() {}

    /// For exponents from 0 to [#LONG_DIGITS].
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /// The quotient by a positive `divisor`, with halves rounded away from zero.
    public static long divideRounding(long value, long divisor) {
        long remainder = Math.abs(value % divisor);
        return value / divisor + (remainder >= divisor - remainder ? Long.signum(value) : 0);
    }

    /// The digits before the point; for a fraction, minus the zeros that follow the point.
    public static long wholeDigits(BigDecimal value) {
        return value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
    }

    /// Refuses a number too large for any `numeric`.
    public static BigDecimal checked(BigDecimal value) {
        if (wholeDigits(value) > MAX_WHOLE_DIGITS || value.scale() > MAX_SCALE) {
            throw overflow();
        }
        return value;
    }

    /// Rounds to the type's scale, and refuses what then exceeds its precision.
    public static BigDecimal fit(BigDecimal value, SqlType type) {
        if (type.precision() == SqlType.UNBOUNDED) {
            return value;
        }
        BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
        int allowed = type.precision() - type.scale();
        if (rounded.signum() != 0 && wholeDigits(rounded) > allowed) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "numeric field overflow")
                    .detail("A field with precision %s, scale %s must round to an absolute value less than %s."
                            .formatted(type.precision(), type.scale(), allowed == 0 ? "1" : "10^" + allowed));
        }
        return rounded;
    }

    /// Appends `unscaled / 10^scale` as [#fit] would leave it, without allocating in the usual case.
    public static void appendFitted(long unscaled, int scale, SqlType type, DecimalBuilder into) {
        if (type.precision() == SqlType.UNBOUNDED) {
            into.appendUnscaled(unscaled, scale);
            return;
        }
        int added = type.scale() - scale;
        int room = Math.min(type.precision(), LONG_DIGITS) - Math.max(added, 0);
        if (type.scale() >= 0 && added >= -LONG_DIGITS && room >= 0) {
            long kept = added < 0 ? divideRounding(unscaled, powerOfTen(-added)) : unscaled;
            if (kept < powerOfTen(room) && kept > -powerOfTen(room)) {
                into.appendUnscaled(kept * powerOfTen(Math.max(added, 0)), type.scale());
                return;
            }
        }
        into.appendDecimal(fit(BigDecimal.valueOf(unscaled, scale), type));
    }

    public static SqlError overflow() {
        return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value overflows numeric format");
    }

    public static SqlError notFinite() {
        return SqlError.unsupported("NaN or infinity as a numeric").hint("Use double precision for such values.");
    }

    /// How many digits `value` has; zero has one.
    static int digits(long value) {
        if (value == Long.MIN_VALUE) {
            return LONG_DIGITS + 1;
        }
        return value == 0 ? 1 : LongMath.log10(Math.abs(value), RoundingMode.DOWN) + 1;
    }
}
