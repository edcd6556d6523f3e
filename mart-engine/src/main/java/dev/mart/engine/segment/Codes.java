package dev.mart.engine.segment;

import dev.mart.engine.vector.Nulls;

/// A number from 0 up for each row, in the narrowest array that holds them all. The array is padded to whole words of
/// a row bitmap, so that vector loops need no tail.
public sealed interface Codes extends CodeReader permits ByteCodes, ShortCodes, IntCodes {
    /// The codes `values[i] - base`, none of which is above `maxCode`.
    static Codes of(long[] values, long base, int maxCode) {
        int padded = Math.max(1, Math.ceilDiv(values.length, Long.SIZE)) * Long.SIZE;
        if (maxCode <= 0xFF) {
            return ByteCodes.of(values, base, padded);
        }
        return maxCode <= 0xFFFF ? ShortCodes.of(values, base, padded) : IntCodes.of(values, base, padded);
    }

    int bytesPerCode();

    /// Fills `into` with `base` plus the code of each row from `first`.
    void widen(int first, long base, long[] into);

    /// The codes of the first `count` of `rows`, with [Vector#NULL_ROW] for each row that is.
    default int[] select(int[] rows, int count) {
        int[] selected = new int[count];
        if (!Nulls.hasNullRow(rows, count)) {
            gather(rows, count, selected);
            return selected;
        }
        for (int i = 0; i < count; i++) {
            selected[i] = Math.max(rows[i], 0);
        }
        gather(selected, count, selected);
        for (int i = 0; i < count; i++) {
            selected[i] |= rows[i] >> 31;
        }
        return selected;
    }

    /// Clears the bit of each row whose code is not from `low` to `high`. Bit 0 is row `first`, a multiple of 64.
    void keepRange(int low, int high, int first, long[] bitmap, int words);

    long retainedBytes();
}
