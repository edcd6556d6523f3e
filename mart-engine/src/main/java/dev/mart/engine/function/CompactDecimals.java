package dev.mart.engine.function;

import dev.mart.engine.value.Decimals;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Arithmetic on whole [DecimalVector]s. Each method gives `null` if a result might not be compact.
public final class CompactDecimals {
    private CompactDecimals() {}

    /// The unscaled values at a `scale` no smaller than the vector's.
    public static long @Nullable [] widen(DecimalVector decimals, int scale) {
        int added = scale - decimals.scale();
        if (added == 0) {
            return decimals.unscaled();
        }
        return added > Decimals.LONG_DIGITS
                ? null
                : LongLoops.multiply(decimals.unscaled(), new long[] {Decimals.powerOfTen(added)});
    }

    /// `left + sign * right`.
    static @Nullable FlatVector add(Arguments arguments, int sign) {
        if (!(arguments.get(0) instanceof DecimalVector left && arguments.get(1) instanceof DecimalVector right)
                || Math.abs(left.scale() - right.scale()) > Decimals.LONG_DIGITS) {
            return null;
        }
        int scale = Math.max(left.scale(), right.scale());
        long leftFactor = Decimals.powerOfTen(scale - left.scale());
        long rightFactor = Decimals.powerOfTen(scale - right.scale());
        return vector(
                LongLoops.add(left.unscaled(), leftFactor, right.unscaled(), sign * rightFactor), scale, arguments);
    }

    static @Nullable FlatVector multiply(Arguments arguments) {
        return arguments.get(0) instanceof DecimalVector left
                        && arguments.get(1) instanceof DecimalVector right
                        && left.scale() + right.scale() <= Decimals.MAX_SCALE
                ? vector(LongLoops.multiply(left.unscaled(), right.unscaled()), left.scale() + right.scale(), arguments)
                : null;
    }

    /// For `-` and `abs`, neither of which can overflow on values that leave a bit free.
    static @Nullable FlatVector changeSign(Arguments arguments, LongUnaryOperator change) {
        return arguments.get(0) instanceof DecimalVector compact && LongLoops.bits(compact.unscaled()) < Long.SIZE - 1
                ? vector(Arrays.stream(compact.unscaled()).map(change).toArray(), compact.scale(), arguments)
                : null;
    }

    /// Rounds to the scale in a constant second argument, or to 0 if there is none, by one of the divisions.
    static @Nullable FlatVector round(Arguments arguments, LongBinaryOperator divide) {
        boolean hasScale = arguments.vectors().size() > 1;
        long scale = hasScale ? ((LongVector) arguments.get(1)).values()[0] : 0;
        if (!(arguments.get(0) instanceof DecimalVector compact)
                || (hasScale && arguments.get(1).size() > 1)
                || scale < 0
                || Math.max(scale, compact.scale()) > Decimals.LONG_DIGITS) {
            return null;
        }
        if (scale >= compact.scale()) {
            return vector(widen(compact, (int) scale), (int) scale, arguments);
        }
        long unit = Decimals.powerOfTen(compact.scale() - (int) scale);
        long[] rounded = new long[compact.size()];
        Arrays.setAll(rounded, i -> divide.applyAsLong(compact.unscaled()[i], unit));
        return vector(rounded, (int) scale, arguments);
    }

    private static @Nullable FlatVector vector(long @Nullable [] unscaled, int scale, Arguments arguments) {
        return unscaled == null ? null : new DecimalVector(unscaled, scale, arguments.nulls());
    }
}
