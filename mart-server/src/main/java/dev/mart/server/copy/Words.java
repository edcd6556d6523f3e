package dev.mart.server.copy;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Searches bytes eight at a time, as the bytes of a `long`. A match is marked by the high bit of its byte.
final class Words {
    static final long HIGH_BITS = 0x8080808080808080L;

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    static long at(byte[] bytes, int index) {
        return (long) LONG.get(bytes, index);
    }

    static long repeat(int value) {
        return (value & 0xFFL) * 0x0101010101010101L;
    }

    /// Marks each byte of `word` that equals the one repeated in `pattern`.
    static long matches(long word, long pattern) {
        long difference = word ^ pattern;
        return ~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS;
    }

    /// The place of the first marked byte in its word.
    static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /// Whether all of the bytes are ASCII, and none is NUL.
    static boolean isPlainAscii(byte[] bytes) {
        long marks = 0;
        int at = 0;
        for (; at <= bytes.length - Long.BYTES; at += Long.BYTES) {
            marks |= at(bytes, at) | matches(at(bytes, at), 0);
        }
        for (; at < bytes.length; at++) {
            marks |= bytes[at] - 1;
        }
        return (marks & HIGH_BITS) == 0;
    }

    static int count(byte[] bytes, int from, int to, byte value) {
        long pattern = repeat(value);
        int count = 0;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            count += Long.bitCount(matches(at(bytes, at), pattern));
        }
        for (; at < to; at++) {
            count += bytes[at] == value ? 1 : 0;
        }
        return count;
    }
}
