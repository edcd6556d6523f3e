package dev.mart.engine.segment;

/// A number from 0 up for each row, in the narrowest array that holds them all. The array is padded to whole words of
/// a row bitmap, so that vector loops need no tail.
public sealed interface Codes permits ByteCodes, ShortCodes, IntCodes {
    /// The codes `values[i] - base`, none of which is above `maxCode`.
    static Codes of(long[] values, long base, int maxCode) {
        int padded = Math.max(1, Math.ceilDiv(values.length, Long.SIZE)) * Long.SIZE;
        if (maxCode <= 0xFF) {
            return ByteCodes.of(values, base, padded);
        }
        return maxCode <= 0xFFFF ? ShortCodes.of(values, base, padded) : IntCodes.of(values, base, padded);
    }

    int bytesPerCode();

    /// Puts the codes of `count` rows from `first` at the start of `into`.
    void copy(int first, int count, int[] into);

    /// Fills `into` with `base` plus the code of each row from `first`.
    void widen(int first, long base, long[] into);

    /// Puts the codes of the first `count` of `rows` at the start of `into`. A negative row gives the code -1.
    void gather(int[] rows, int count, int[] into);

    /// Clears the bit of each row whose code is not from `low` to `high`. Bit 0 is row `first`, a multiple of 64.
    void keepRange(int low, int high, int first, long[] bitmap, int words);

    long retainedBytes();
}
