package dev.mart.engine.segment;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Reads what [BitPacking] wrote, at any row and without a copy. As a [CodeReader], it takes the numbers to be codes.
final class PackedList implements CodeReader {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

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
            int inVectors = Unpacking.repeatable(first, rows);
            for (int i = rows - 1; i >= inVectors; i--) {
                into[i] = into[run];
                run -= (int) (runStarts[(first + i) >>> 6] >>> (first + i)) & 1;
            }
            Unpacking.repeat(runStarts, first, inVectors, run, into);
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
        int done = Unpacking.unpack(bytes, offset * Byte.SIZE + first * width, width, (int) base, count, into);
        for (int i = done; i < count; i++) {
            into[i] = code(first + i);
        }
    }

    private int code(int index) {
        int bit = offset * Byte.SIZE + index * width;
        int at = Math.min(bit >>> 3, bytes.length - Long.BYTES);
        return (int) (base + (((long) WORD.get(bytes, at) >>> (bit - at * Byte.SIZE)) & ((1L << width) - 1)));
    }
}
