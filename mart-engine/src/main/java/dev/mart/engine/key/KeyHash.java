package dev.mart.engine.key;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/// Hashes rows so that equal values hash alike, whatever their form: 1, 1.0 and 1.00; the two zeros; every NaN.
///
/// With the seed 0 this places stored rows in fragments, so it is a stored format (docs/formats.md).
public final class KeyHash {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final long NULL_WORD = 0x6E756C6C6E756C6CL;

    private KeyHash() {}

    /// One hash for each row. Two different integers in a single column never share a hash.
    public static long[] of(Batch keys, long seed) {
        long[] hashes = new long[keys.size()];
        Arrays.fill(hashes, seed);
        for (Vector column : keys.columns()) {
            FlatVector values =
                    column instanceof DictionaryVector(int[] codes, TextVector entries) && entries.size() < codes.length
                            ? new LongVector(words(entries, seed), entries.nulls()).select(codes, codes.length)
                            : column.flatten();
            long[] words = words(values, seed);
            boolean[] nulls = values.nulls();
            if (nulls == null) {
                for (int i = 0; i < hashes.length; i++) {
                    hashes[i] = mix(hashes[i], words[i]);
                }
            } else {
                for (int i = 0; i < hashes.length; i++) {
                    hashes[i] = mix(hashes[i], nulls[i] ? NULL_WORD : words[i]);
                }
            }
        }
        return hashes;
    }

    /// The hash of a row that is one integer.
    public static long of(long value, long seed) {
        return mix(seed, value);
    }

    /// A bucket from 0 up to `buckets` for each row.
    public static int[] buckets(Batch keys, long seed, int buckets) {
        long[] hashes = of(keys, seed);
        int[] bucketOfRow = new int[hashes.length];
        for (int i = 0; i < hashes.length; i++) {
            bucketOfRow[i] = (int) (((hashes[i] >>> 32) * buckets) >>> 32);
        }
        return bucketOfRow;
    }

    /// Adds a word to a hash, with the finaliser of SplitMix64.
    static long mix(long hash, long word) {
        long bits = hash + word + GOLDEN_RATIO;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    /// Each value as one word, which is the value itself for a whole number that fits.
    private static long[] words(FlatVector values, long seed) {
        return switch (values) {
            case LongVector longs -> longs.values();
            case DoubleVector doubles -> each(values, row -> Double.doubleToLongBits(doubles.values()[row] + 0.0));
            case DecimalVector decimals -> each(values, row -> word(decimals.unscaled()[row], decimals.scale()));
            case BigDecimalVector decimals -> each(values, row -> word(decimals.values()[row], seed));
            case TextVector text -> words(text, seed);
            case IntervalVector spans -> each(values, row -> mix(spans.spanDays(row), 0) + spans.spanMicros(row));
        };
    }

    private static long[] each(FlatVector values, IntToLongFunction wordOfRow) {
        long[] words = new long[values.size()];
        Arrays.setAll(words, wordOfRow);
        return words;
    }

    private static long[] words(TextVector text, long seed) {
        long[] words = new long[text.size()];
        for (int row = 0; row < words.length; row++) {
            words[row] = word(text.bytes(), text.starts()[row], text.ends()[row], seed);
        }
        return words;
    }

    private static long word(long unscaled, int scale) {
        while (scale > 0 && unscaled % 10 == 0) {
            unscaled /= 10;
            scale--;
        }
        return unscaled + scale * GOLDEN_RATIO;
    }

    private static long word(BigDecimal value, long seed) {
        BigDecimal stripped = value.stripTrailingZeros();
        int scale = Math.max(stripped.scale(), 0);
        BigInteger unscaled = stripped.setScale(scale).unscaledValue();
        if (unscaled.bitLength() < Long.SIZE) {
            return word(unscaled.longValue(), scale);
        }
        byte[] digits = unscaled.toByteArray();
        return word(digits, 0, digits.length, seed) + scale;
    }

    private static long word(byte[] bytes, int from, int to, long seed) {
        long hash = seed + (to - from) * GOLDEN_RATIO;
        int at = from;
        for (; to - at >= Long.BYTES; at += Long.BYTES) {
            hash = mix(hash, (long) WORD.get(bytes, at));
        }
        long tail = 0;
        if (bytes.length - at >= Long.BYTES) {
            tail = (long) WORD.get(bytes, at) & ((1L << (Byte.SIZE * (to - at))) - 1);
        } else {
            for (int i = to - 1; i >= at; i--) {
                tail = (tail << Byte.SIZE) | (bytes[i] & 0xFF);
            }
        }
        return hash + tail;
    }
}
