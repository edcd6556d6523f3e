package dev.mart.engine.segment;

import dev.mart.engine.vector.Bounds;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Stores integers as their distance from the least of them, each in as many bits as the greatest needs.
final class BitPacking {
    private BitPacking() {}

    /// The least value in 8 bytes, the width in one, then the distances from the lowest bit up, in whole words.
    static byte[] pack(long[] values) {
        Bounds bounds = Bounds.of(values, null);
        long base = bounds.min();
        int width = Long.SIZE - Long.numberOfLeadingZeros(bounds.max() - base);
        long[] words = new long[wordCount(values.length, width)];
        long pending = 0;
        int pendingBits = 0;
        int word = 0;
        for (int i = 0; width > 0 && i < values.length; i++) {
            long distance = values[i] - base;
            pending |= distance << pendingBits;
            pendingBits += width;
            if (pendingBits >= Long.SIZE) {
                words[word++] = pending;
                pendingBits -= Long.SIZE;
                // Two shifts, because Java takes one of 64 bits as none.
                pending = distance >>> 1 >>> (width - pendingBits - 1);
            }
        }
        if (pendingBits > 0) {
            words[word] = pending;
        }
        ByteBuffer out =
                ByteBuffer.allocate(Long.BYTES + 1 + words.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        out.putLong(base).put((byte) width).asLongBuffer().put(words);
        return out.array();
    }

    static long[] unpack(ByteBuffer in, int count) {
        long base = in.getLong();
        int width = in.get();
        int stored = wordCount(count, width);
        // Spare words let each value be read from two, whether or not it reaches the second.
        long[] words = new long[stored + 2];
        in.asLongBuffer().get(words, 0, stored);
        in.position(in.position() + stored * Long.BYTES);
        long mask = width == 0 ? 0 : -1L >>> (Long.SIZE - width);
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
            int bit = i * width;
            values[i] = base + (((words[bit >>> 6] >>> bit) | (words[(bit >>> 6) + 1] << 1 << ~bit)) & mask);
        }
        return values;
    }

    private static int wordCount(int count, int width) {
        return Math.ceilDiv(count * width, Long.SIZE);
    }
}
