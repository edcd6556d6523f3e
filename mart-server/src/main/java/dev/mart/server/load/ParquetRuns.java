package dev.mart.server.load;

import static com.google.common.base.Preconditions.checkState;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Reads the codes, or the flags for NULL, of a Parquet page. They come in runs, each of which either repeats one
/// number or packs the bits of a multiple of eight.
final class ParquetRuns {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    /// A word read at any bit has 57 good ones.
    private static final int MAX_WIDTH_OF_FOUR = 14;

    /// With a word to spare at the end, so that no read needs care.
    private final byte[] bytes;
    private final int end;
    private final int width;
    /// Where the next run starts.
    private int position;

    private int left;
    private boolean repeats;
    private int repeated;
    /// Where the next packed number starts.
    private long bit;

    /// Takes the rest of `source`, which has numbers of `width` bits.
    ParquetRuns(ByteBuffer source, int width) {
        checkState(width >= 0 && width <= Integer.SIZE, "a page has codes of %s bits", width);
        this.width = width;
        end = source.remaining();
        bytes = new byte[end + Long.BYTES];
        source.get(bytes, 0, end);
    }

    /// Skips the next `count` numbers if one run shows that they are all `value`.
    boolean skipIfAll(int value, int count) {
        startRunIfDue();
        boolean all = repeats && repeated == value && left >= count;
        left -= all ? count : 0;
        return all;
    }

    int[] read(int count) {
        int[] numbers = new int[count];
        // Some writers store no runs of numbers that have no bits.
        for (int from = 0; (width > 0 || end > 0) && from < count; ) {
            startRunIfDue();
            int to = from + Math.min(left, count - from);
            if (repeats) {
                Arrays.fill(numbers, from, to, repeated);
            } else {
                unpack(numbers, from, to);
            }
            left -= to - from;
            from = to;
        }
        return numbers;
    }

    private void startRunIfDue() {
        while (left == 0) {
            long header = readHeader();
            repeats = (header & 1) == 0;
            if (repeats) {
                left = Math.toIntExact(header >>> 1);
                int length = Math.ceilDiv(width, Byte.SIZE);
                long number = (long) WORD.get(bytes, position) & ~(-1L << (Byte.SIZE * length));
                position += length;
                checkState(position <= end && number >>> width == 0, "a page has a bad run");
                repeated = (int) number;
            } else {
                // Some writers leave out the padding of the last run.
                int length = (int) Math.min((header >>> 1) * width, end - position);
                left = Math.toIntExact(width == 0 ? (header >>> 1) * Byte.SIZE : (long) length * Byte.SIZE / width);
                bit = (long) position * Byte.SIZE;
                position += length;
            }
        }
    }

    private long readHeader() {
        long header = 0;
        for (int shift = 0; ; shift += 7) {
            checkState(position < end && shift < Integer.SIZE, "a page has too few values");
            byte next = bytes[position++];
            header |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return header;
            }
        }
    }

    private void unpack(int[] into, int from, int to) {
        int mask = (int) ~(-1L << width);
        long at = bit;
        int i = from;
        if (width <= MAX_WIDTH_OF_FOUR) {
            for (; i < to - 3; i += 4) {
                long word = wordAt(at);
                into[i] = (int) word & mask;
                into[i + 1] = (int) (word >>> width) & mask;
                into[i + 2] = (int) (word >>> (2 * width)) & mask;
                into[i + 3] = (int) (word >>> (3 * width)) & mask;
                at += 4L * width;
            }
        }
        for (; i < to; i++) {
            into[i] = (int) wordAt(at) & mask;
            at += width;
        }
        bit = at;
    }

    private long wordAt(long firstBit) {
        return (long) WORD.get(bytes, (int) (firstBit >>> 3)) >>> (firstBit & 7);
    }
}
