package dev.mart.engine.function;

import dev.mart.engine.vector.Bounds;
import org.jspecify.annotations.Nullable;

/// Arithmetic on integers and compact decimals, in loops that the compiler turns into SIMD instructions. They test no
/// row for overflow. Instead each gives `null` unless its inputs are small enough to rule it out, and the caller then
/// goes row by row. An array of one value is a constant.
final class LongLoops {
    /// The sum of two numbers of up to this many bits fits a `long`, as does its negation.
    private static final int SAFE_BITS = Long.SIZE - 3;

    private LongLoops() {}

    /// `left * leftFactor + right * rightFactor`.
    static long @Nullable [] add(long[] left, long leftFactor, long[] right, long rightFactor) {
        if (left.length < right.length) {
            return add(right, rightFactor, left, leftFactor);
        }
        if (bits(left) + bits(leftFactor) > SAFE_BITS || bits(right) + bits(rightFactor) > SAFE_BITS) {
            return null;
        }
        if (right.length < left.length) {
            return scaleAndShift(left, leftFactor, right[0] * rightFactor);
        }
        long[] sums = new long[left.length];
        for (int i = 0; i < sums.length; i++) {
            sums[i] = left[i] * leftFactor + right[i] * rightFactor;
        }
        return sums;
    }

    static long @Nullable [] multiply(long[] left, long[] right) {
        if (left.length < right.length) {
            return multiply(right, left);
        }
        if (bits(left) + bits(right) > SAFE_BITS + 1) {
            return null;
        }
        if (right.length < left.length) {
            return scaleAndShift(left, right[0], 0);
        }
        long[] products = new long[left.length];
        for (int i = 0; i < products.length; i++) {
            products[i] = left[i] * right[i];
        }
        return products;
    }

    /// The least `n` for which all values lie from `-2^n` to `2^n - 1`.
    static int bits(long[] values) {
        return Long.SIZE - Long.numberOfLeadingZeros(Bounds.magnitude(values));
    }

    private static int bits(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value);
    }

    private static long[] scaleAndShift(long[] values, long factor, long offset) {
        long[] results = new long[values.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = values[i] * factor + offset;
        }
        return results;
    }
}
