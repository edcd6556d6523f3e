package dev.mart.engine.segment;

import java.util.Arrays;

/// A bitmap of rows for each code from `least`. Their `count` and `bytesEach` are kept here, so that [#cost] waits for
/// no other memory.
record RowBitmaps(int least, int count, int bytesEach, long[][] bitmaps) implements RowIndex {
    /// Up to here they take no more room than [RowLists].
    static final int MAX_CODES = Character.SIZE;

    static RowBitmaps of(Codes codes, int rows, int least, int count) {
        long[][] bitmaps = new long[count][Math.ceilDiv(rows, Long.SIZE)];
        for (int i = 0; i < count; i++) {
            long[] bitmap = bitmaps[i];
            Arrays.fill(bitmap, -1L);
            bitmap[bitmap.length - 1] >>>= -rows;
            codes.keepRange(least + i, least + i, 0, bitmap, bitmap.length);
        }
        return new RowBitmaps(least, count, Long.BYTES * bitmaps[0].length, bitmaps);
    }

    @Override
    public void mark(int low, int high, long[] bitmap) {
        for (int i = place(low); i < place(high + 1); i++) {
            long[] own = bitmaps[i];
            for (int word = 0; word < own.length; word++) {
                bitmap[word] |= own[word];
            }
        }
    }

    @Override
    public int cost(int low, int high) {
        return (place(high + 1) - place(low)) * bytesEach;
    }

    @Override
    public long retainedBytes() {
        return (long) count * bytesEach;
    }

    private int place(int code) {
        return Math.clamp(code - least, 0, count);
    }
}
