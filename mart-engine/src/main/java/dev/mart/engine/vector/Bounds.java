package dev.mart.engine.vector;

import org.jspecify.annotations.Nullable;

/// The integers from `min` to `max`, both included.
public record Bounds(long min, long max) {
    public static final Bounds ALL = new Bounds(Long.MIN_VALUE, Long.MAX_VALUE);
    public static final Bounds EMPTY = new Bounds(Long.MAX_VALUE, Long.MIN_VALUE);

    /// The tightest bounds on the values that are not NULL.
    public static Bounds of(long[] values, boolean @Nullable [] nulls) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        if (nulls == null) {
            for (long value : values) {
                min = Math.min(min, value);
                max = Math.max(max, value);
            }
        } else {
            for (int i = 0; i < values.length; i++) {
                min = Math.min(min, nulls[i] ? Long.MAX_VALUE : values[i]);
                max = Math.max(max, nulls[i] ? Long.MIN_VALUE : values[i]);
            }
        }
        return new Bounds(min, max);
    }

    public static Bounds of(int[] values) {
        int min = Integer.MAX_VALUE;
        int max = Integer.MIN_VALUE;
        for (int value : values) {
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        return values.length == 0 ? EMPTY : new Bounds(min, max);
    }

    /// No value is further from 0 than one more than this. It is quicker to find than the bounds.
    public static long magnitude(long... values) {
        long bits = 0;
        for (long value : values) {
            bits |= value ^ (value >> (Long.SIZE - 1));
        }
        return bits;
    }

    public boolean isEmpty() {
        return min > max;
    }

    public boolean contains(Bounds other) {
        return other.isEmpty() || (min <= other.min && other.max <= max);
    }

    /// Whether no more than `count` integers lie within.
    public boolean hasAtMost(long count) {
        return isEmpty() || Long.compareUnsigned(max - min, count) < 0;
    }

    public Bounds intersection(Bounds other) {
        long low = Math.max(min, other.min);
        long high = Math.min(max, other.max);
        return new Bounds(low, high);
    }

    /// The tightest bounds that contain both.
    public Bounds span(Bounds other) {
        return new Bounds(Math.min(min, other.min), Math.max(max, other.max));
    }
}
