package dev.mart.engine.segment;

import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Writes what [BitPacking] would, for codes of which the least is 0. Nearly all that is stored passes through here,
/// so these loops take several codes at a time.
final class CodePacking {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    /// Eight codes fill whole bytes, whatever their width.
    private static final int GROUP = Byte.SIZE;
    /// Codes are written in whole words, which may reach past their end.
    private static final int SLACK_BYTES = 2 * Long.BYTES;

    private final int rows;
    /// The first code of each run.
    private final int[] firsts;
    private final byte[] packed;

    /// For lists of this many codes.
    CodePacking(int rows) {
        this.rows = rows;
        firsts = new int[rows];
        packed =
                new byte[BitPacking.HEAD_BYTES + (BitPacking.wordCount(rows, Integer.SIZE) * Long.BYTES) + SLACK_BYTES];
    }

    void write(int[] codes, int maxCode, ByteArrayOutputStream out) {
        int width = Integer.SIZE - Integer.numberOfLeadingZeros(maxCode);
        int runs = countRuns(codes);
        boolean inRuns = BitPacking.runsPay(rows, runs, width);
        packed[Long.BYTES] = (byte) (inRuns ? width + BitPacking.HAS_RUNS : width);
        int at = BitPacking.HEAD_BYTES;
        if (inRuns) {
            findRuns(codes, at);
            at += BitPacking.wordCount(rows, 1) * Long.BYTES;
        }
        int count = inRuns ? runs : rows;
        pack(inRuns ? firsts : codes, count, width, at);
        out.write(packed, 0, at + BitPacking.wordCount(count, width) * Long.BYTES);
    }

    private static int countRuns(int[] codes) {
        int runs = 1;
        for (int i = 1; i < codes.length; i++) {
            runs += differs(codes[i], codes[i - 1]);
        }
        return runs;
    }

    /// Fills `firsts`, and writes a bit for each row from `at` on.
    private void findRuns(int[] codes, int at) {
        int[] into = firsts;
        int runs = 0;
        int last = -1;
        for (int from = 0; from < codes.length; from += Long.SIZE) {
            long starts = 0;
            int to = Math.min(from + Long.SIZE, codes.length);
            for (int i = from; i < to; i++) {
                starts |= (long) differs(codes[i], last) << i;
                last = codes[i];
            }
            WORD.set(packed, at + from / Byte.SIZE, starts);
            for (; starts != 0; starts &= starts - 1) {
                into[runs++] = codes[from + Long.numberOfTrailingZeros(starts)];
            }
        }
    }

    private static int differs(int one, int other) {
        return ((one - other) | (other - one)) >>> (Integer.SIZE - 1);
    }

    private void pack(int[] codes, int count, int width, int at) {
        int groups = width <= Short.SIZE ? count / GROUP : 0;
        packNarrow(codes, groups, width, at);
        packPairs(codes, groups * GROUP, count, width, at + groups * width);
    }

    private void packNarrow(int[] codes, int groups, int width, int at) {
        int half = 2 * width;
        for (int group = 0; width > 0 && group < groups; group++) {
            int i = group * GROUP;
            long low = pair(codes, i, width) | pair(codes, i + 2, width) << half;
            long high = pair(codes, i + 4, width) | pair(codes, i + 6, width) << half;
            // Two shifts, because Java takes one of 64 bits as none.
            WORD.set(packed, at + group * width, low | high << half << half);
            WORD.set(packed, at + group * width + Long.BYTES, high >>> (Long.SIZE - 2 * half));
        }
    }

    /// Leaves zeros in the word after the last code.
    private void packPairs(int[] codes, int from, int to, int width, int at) {
        int bits = 2 * width;
        int next = at;
        long pending = 0;
        int pendingBits = 0;
        for (int i = from; i < to; i += 2) {
            long pair = i + 1 < to ? pair(codes, i, width) : codes[i];
            pending |= pair << pendingBits;
            pendingBits += bits;
            if (pendingBits >= Long.SIZE) {
                WORD.set(packed, next, pending);
                next += Long.BYTES;
                pendingBits -= Long.SIZE;
                pending = pair >>> (bits - pendingBits);
            }
        }
        WORD.set(packed, next, pending);
        WORD.set(packed, next + Long.BYTES, 0L);
    }

    private static long pair(int[] codes, int first, int width) {
        return codes[first] | (long) codes[first + 1] << width;
    }
}
