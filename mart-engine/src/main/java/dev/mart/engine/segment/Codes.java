package dev.mart.engine.segment;

import dev.mart.engine.vector.Nulls;
import java.util.Arrays;

/// A number from 0 up for each row, mostly in the narrowest array that holds them all. The array is padded to whole
/// words of a row bitmap, so that vector loops need no tail.
public sealed interface Codes extends CodeReader permits ByteCodes, ShortCodes, IntCodes, PackedCodes {
    /// The codes of `rows` rows, none of which is above `maxCode`.
    static Codes of(CodeReader reader, int rows, int maxCode) {
        int[] codes = new int[padded(rows)];
        reader.copy(0, rows, codes);
        return of(codes, maxCode);
    }

    /// These codes, none of which is above `maxCode`. The result may keep the array.
    static Codes of(int[] rowCodes, int maxCode) {
        int length = padded(rowCodes.length);
        int[] codes = rowCodes.length == length ? rowCodes : Arrays.copyOf(rowCodes, length);
        if (maxCode <= 0xFF) {
            return ByteCodes.of(codes);
        }
        return maxCode <= 0xFFFF ? ShortCodes.of(codes) : new IntCodes(codes);
    }

    private static int padded(int rows) {
        return Math.max(1, Math.ceilDiv(rows, Long.SIZE)) * Long.SIZE;
    }

    /// The same codes in an array.
    default Codes unpacked() {
        return this;
    }

    /// What reading a code costs.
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
