package dev.mart.engine.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Copies, compares and hashes runs of bytes. Most texts are so short that a library call would cost more than the
/// work, so up to sixteen bytes are handled as two words.
final class ShortText {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int MAX_BYTES = 2 * Long.BYTES;

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private ShortText() {}

    /// May also overwrite bytes of `target` that follow the copy.
    static void copy(byte[] source, int from, byte[] target, int at, int length) {
        if (isShort(source, from, target, at, length)) {
            WORD.set(target, at, word(source, from));
            WORD.set(target, at + Long.BYTES, word(source, from + Long.BYTES));
        } else {
            System.arraycopy(source, from, target, at, length);
        }
    }

    static boolean equal(byte[] left, int leftFrom, byte[] right, int rightFrom, int length) {
        if (!isShort(left, leftFrom, right, rightFrom, length)) {
            return Arrays.equals(left, leftFrom, leftFrom + length, right, rightFrom, rightFrom + length);
        }
        int low = Long.numberOfTrailingZeros(word(left, leftFrom) ^ word(right, rightFrom));
        int high = Long.numberOfTrailingZeros(word(left, leftFrom + Long.BYTES) ^ word(right, rightFrom + Long.BYTES));
        int equalBits = low + (high & -(low / Long.SIZE));
        return equalBits >= length * Byte.SIZE;
    }

    /// A hash of the first and last eight bytes, whose high bits are the good ones.
    static long hashOfEnds(byte[] bytes, int from, int length) {
        long first = 0;
        if (from <= bytes.length - Long.BYTES) {
            // Two shifts, because Java takes one of 64 bits as none.
            int bits = Math.min(length, Long.BYTES) * Byte.SIZE;
            first = word(bytes, from) & ~(-1L << (bits / 2) << (bits / 2));
        } else {
            for (int i = length - 1; i >= 0; i--) {
                first = first << Byte.SIZE | Byte.toUnsignedLong(bytes[from + i]);
            }
        }
        long last = length > Long.BYTES ? word(bytes, from + length - Long.BYTES) : 0;
        return (Long.rotateLeft((first + length) * GOLDEN_RATIO, Integer.SIZE) + last + (last >>> Integer.SIZE))
                * GOLDEN_RATIO;
    }

    private static boolean isShort(byte[] one, int oneFrom, byte[] other, int otherFrom, int length) {
        return length <= MAX_BYTES && oneFrom <= one.length - MAX_BYTES && otherFrom <= other.length - MAX_BYTES;
    }

    private static long word(byte[] bytes, int at) {
        return (long) WORD.get(bytes, at);
    }
}
