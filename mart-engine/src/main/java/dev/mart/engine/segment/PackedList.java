package dev.mart.engine.segment;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Reads what [BitPacking] wrote, at any row and without a copy. As a [CodeReader], it takes the numbers to be codes.
final class PackedList implements CodeReader {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /// A word that is read from the byte where a number starts holds two of this width.
    private static final int MAX_WIDTH_OF_PAIRS = (Long.SIZE - Byte.SIZE) / 2;

    private final byte[] bytes;
    private final int size;
    private final long base;
    private final int width;

    /// A bit for each row that starts a run, or no words if each row has a number of its own.
    private final long[] runStarts;

    private final int[] runsBeforeWord;
    private final int stored;
    private final int offset;

    /// Leaves `in`, which wraps `bytes`, after the list.
    PackedList(byte[] bytes, ByteBuffer in, int size) {
        this.size = size;
        this.bytes = bytes;
        base = in.getLong();
        int form = Byte.toUnsignedInt(in.get());
        width = form & ~BitPacking.HAS_RUNS;
        runStarts = new long[form == width ? 0 : BitPacking.wordCount(size, 1)];
        in.asLongBuffer().get(runStarts);
        runsBeforeWord = new int[runStarts.length];
        int runs = 0;
        for (int word = 0; word < runStarts.length; word++) {
            runsBeforeWord[word] = runs;
            runs += Long.bitCount(runStarts[word]);
        }
        stored = form == width ? size : runs;
        offset = in.position() + runStarts.length * Long.BYTES;
        in.position(offset + BitPacking.wordCount(stored, width) * Long.BYTES);
    }

    int size() {
        return size;
    }

    long[] toLongs() {
        // Spare words let each number be read from two, whether or not it reaches the second.
        long[] words = new long[BitPacking.wordCount(stored, width) + 2];
        ByteBuffer.wrap(bytes)
                .position(offset)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(words, 0, words.length - 2);
        long mask = width == 0 ? 0 : -1L >>> (Long.SIZE - width);
        long[] values = new long[size];
        for (int row = 0; row < size; row++) {
            int bit = (runStarts.length == 0 ? row : runOf(row)) * width;
            values[row] = base + (((words[bit >>> 6] >>> bit) | (words[(bit >>> 6) + 1] << 1 << ~bit)) & mask);
        }
        return values;
    }

    /// Rows past the end are left as they are in `into`.
    @Override
    public void copy(int first, int count, int[] into) {
        int rows = Math.min(count, size - first);
        if (runStarts.length == 0) {
            unpack(first, rows, into);
        } else if (rows > 0) {
            int firstRun = runOf(first);
            int run = runOf(first + rows - 1) - firstRun;
            unpack(firstRun, run + 1, into);
            // From the end, so that no run's number is overwritten before its rows have it.
            for (int i = rows - 1; i >= 0; i--) {
                into[i] = into[run];
                run -= (int) (runStarts[(first + i) >>> 6] >>> (first + i)) & 1;
            }
        }
    }

    @Override
    public void gather(int[] rows, int count, int[] into) {
        if (runStarts.length == 0) {
            for (int i = 0; i < count; i++) {
                into[i] = code(rows[i]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                into[i] = code(runOf(rows[i]));
            }
        }
    }

    long retainedBytes() {
        return bytes.length + (long) (Long.BYTES + Integer.BYTES) * runStarts.length;
    }

    private int runOf(int row) {
        return runsBeforeWord[row >>> 6] + Long.bitCount(runStarts[row >>> 6] << ~row) - 1;
    }

    private void unpack(int first, int count, int[] into) {
        byte[] packed = bytes;
        int bits = width;
        int mask = (int) ((1L << bits) - 1);
        int least = (int) base;
        int i = 0;
        if (bits > 0 && bits <= MAX_WIDTH_OF_PAIRS) {
            // The last numbers start too close to the end for a whole word to be read from there.
            int inPairs = Math.min(count, stored - first - Long.SIZE / bits - 1);
            for (int bit = offset * Byte.SIZE + first * bits; i + 1 < inPairs; i += 2, bit += 2 * bits) {
                long word = (long) WORD.get(packed, bit >>> 3) >>> (bit & 7);
                into[i] = least + ((int) word & mask);
                into[i + 1] = least + ((int) (word >>> bits) & mask);
            }
        }
        for (; i < count; i++) {
            into[i] = code(first + i);
        }
    }

    private int code(int index) {
        int bit = offset * Byte.SIZE + index * width;
        int at = Math.min(bit >>> 3, bytes.length - Long.BYTES);
        return (int) (base + (((long) WORD.get(bytes, at) >>> (bit - at * Byte.SIZE)) & ((1L << width) - 1)));
    }
}
