package dev.mart.engine.segment;

import dev.mart.engine.vector.Bounds;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Writes a list of integers as their distance from the least of them, each in as many bits as the greatest needs. If
/// enough of them repeat the one before, only the first of each run is kept. [PackedList] reads it.
final class BitPacking {
    /// Added to the width of a list that has runs.
    static final int HAS_RUNS = 0x80;

    static final int HEAD_BYTES = Long.BYTES + 1;

    private BitPacking() {}

    /// The least value in 8 bytes and the width in one; with runs, a bit for each row that starts one; then the
    /// distances. Bits fill whole words, from the lowest up.
    static byte[] pack(long[] values) {
        Bounds bounds = Bounds.of(values, null);
        int width = Long.SIZE - Long.numberOfLeadingZeros(bounds.max() - bounds.min());
        int runs = countRuns(values);
        boolean inRuns = runsPay(values.length, runs, width);
        long[] starts = new long[inRuns ? wordCount(values.length, 1) : 0];
        long[] words = distances(inRuns ? firstOfEachRun(values, runs, starts) : values, bounds.min(), width);
        ByteBuffer out = ByteBuffer.allocate(HEAD_BYTES + (starts.length + words.length) * Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN);
        out.putLong(bounds.min())
                .put((byte) (inRuns ? width + HAS_RUNS : width))
                .asLongBuffer()
                .put(starts)
                .put(words);
        return out.array();
    }

    /// Runs take longer to read, so they must save a quarter.
    static boolean runsPay(int count, int runs, int width) {
        return 4 * (wordCount(count, 1) + wordCount(runs, width)) < 3 * wordCount(count, width);
    }

    static int wordCount(int count, int width) {
        return Math.ceilDiv(count * width, Long.SIZE);
    }

    private static int countRuns(long[] values) {
        int runs = 1;
        for (int i = 1; i < values.length; i++) {
            runs += differs(values[i], values[i - 1]);
        }
        return runs;
    }

    /// Also sets the bit of each in `starts`.
    private static long[] firstOfEachRun(long[] values, int runs, long[] starts) {
        long[] firsts = new long[runs];
        firsts[0] = values[0];
        starts[0] = 1;
        int run = 0;
        for (int i = 1; i < values.length; i++) {
            int isStart = differs(values[i], values[i - 1]);
            run += isStart;
            firsts[run] = values[i];
            starts[i >>> 6] |= (long) isStart << i;
        }
        return firsts;
    }

    private static int differs(long one, long other) {
        return (int) (((one - other) | (other - one)) >>> (Long.SIZE - 1));
    }

    private static long[] distances(long[] values, long base, int width) {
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
        return words;
    }
}
