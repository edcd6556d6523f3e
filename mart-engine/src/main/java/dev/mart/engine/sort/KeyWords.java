package dev.mart.engine.sort;

import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;

/// A column's values as strings of signed 64-bit words that sort as the values do.
sealed interface KeyWords {
    static KeyWords of(FlatVector column) {
        return switch (column) {
            case LongVector longs -> new Integers(longs.values());
            case DecimalVector decimals -> new Integers(decimals.unscaled());
            case DoubleVector doubles -> new Doubles(doubles.values());
            case TextVector text -> new Text(text);
            case IntervalVector intervals -> new Intervals(intervals);
            case BigDecimalVector decimals -> Limbs.of(decimals.values());
        };
    }

    /// Whether the words of two columns of one type can be compared. Those of a number depend on the scale and size
    /// of the others in its vector.
    static boolean areComparable(FlatVector left, FlatVector right) {
        return switch (left) {
            case LongVector _, DoubleVector _, TextVector _, IntervalVector _ -> true;
            case DecimalVector decimals -> right instanceof DecimalVector other && other.scale() == decimals.scale();
            case BigDecimalVector _ -> false;
        };
    }

    /// Sets `words[i]` to word number `depth` of `rows[i]`, for each `i` from `from` up to `to`.
    void load(int depth, int[] rows, int from, int to, long[] words);

    /// Whether rows that agree with `row` up to word number `depth` have more words.
    default boolean continues(int depth, int row) {
        return false;
    }

    default boolean hasOneWord() {
        return this instanceof Integers || this instanceof Doubles;
    }

    record Integers(long[] values) implements KeyWords {
        @Override
        public void load(int depth, int[] rows, int from, int to, long[] words) {
            for (int i = from; i < to; i++) {
                words[i] = values[rows[i]];
            }
        }
    }

    record Doubles(double[] values) implements KeyWords {
        @Override
        public void load(int depth, int[] rows, int from, int to, long[] words) {
            for (int i = from; i < to; i++) {
                words[i] = DoubleVector.orderedBits(values[rows[i]]);
            }
        }
    }

    /// A word is seven bytes padded with zeros, then how many bytes were left, where eight means more than seven.
    record Text(TextVector text) implements KeyWords {
        private static final int BYTES_PER_WORD = 7;
        private static final VarHandle BIG_ENDIAN =
                MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

        @Override
        public void load(int depth, int[] rows, int from, int to, long[] words) {
            byte[] bytes = text.bytes();
            for (int i = from; i < to; i++) {
                int at = text.starts()[rows[i]] + depth * BYTES_PER_WORD;
                int left = Math.min(text.ends()[rows[i]] - at, Long.BYTES);
                long eight = at <= bytes.length - Long.BYTES ? (long) BIG_ENDIAN.get(bytes, at) : lastBytes(bytes, at);
                long kept = ~(-1L >>> (Byte.SIZE * Math.min(left, BYTES_PER_WORD)));
                words[i] = ((eight & kept) | left) ^ Long.MIN_VALUE;
            }
        }

        @Override
        public boolean continues(int depth, int row) {
            return text.byteLength(row) > (depth + 1) * BYTES_PER_WORD;
        }

        private static long lastBytes(byte[] bytes, int from) {
            long word = 0;
            for (int at = from; at < from + Long.BYTES; at++) {
                word = word << Byte.SIZE | (at < bytes.length ? Byte.toUnsignedLong(bytes[at]) : 0);
            }
            return word;
        }
    }

    record Intervals(IntervalVector intervals) implements KeyWords {
        @Override
        public void load(int depth, int[] rows, int from, int to, long[] words) {
            for (int i = from; i < to; i++) {
                words[i] = depth == 0 ? intervals.spanDays(rows[i]) : intervals.spanMicros(rows[i]);
            }
        }

        @Override
        public boolean continues(int depth, int row) {
            return depth == 0;
        }
    }

    /// Numbers brought to one scale and cut into `count` pieces, of which only the first has a sign.
    record Limbs(BigInteger[] unscaled, int count) implements KeyWords {
        private static final int LIMB_BITS = 63;

        static Limbs of(BigDecimal[] values) {
            int scale = Arrays.stream(values).mapToInt(BigDecimal::scale).max().orElse(0);
            BigInteger[] unscaled = new BigInteger[values.length];
            Arrays.setAll(unscaled, i -> values[i].setScale(scale).unscaledValue());
            int bits = Arrays.stream(unscaled)
                    .mapToInt(BigInteger::bitLength)
                    .max()
                    .orElse(0);
            return new Limbs(unscaled, Math.max(1, Math.ceilDiv(bits, LIMB_BITS)));
        }

        @Override
        public void load(int depth, int[] rows, int from, int to, long[] words) {
            long mask = depth == 0 ? -1 : Long.MAX_VALUE;
            for (int i = from; i < to; i++) {
                words[i] = unscaled[rows[i]]
                                .shiftRight(LIMB_BITS * (count - 1 - depth))
                                .longValue()
                        & mask;
            }
        }

        @Override
        public boolean continues(int depth, int row) {
            return depth + 1 < count;
        }
    }
}
