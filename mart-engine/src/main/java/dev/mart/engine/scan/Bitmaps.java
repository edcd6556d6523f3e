package dev.mart.engine.scan;

/// Loops over bitmaps of rows.
final class Bitmaps {
    /// The slots beyond its rows that [#listRows] may write to.
    static final int SPARE_ROWS = 64;

    private Bitmaps() {}

    static int count(long[] bitmap, int words) {
        int count = 0;
        for (int word = 0; word < words; word++) {
            count += Long.bitCount(bitmap[word]);
        }
        return count;
    }

    /// Writes the rows whose bits are set, where bit 0 is row `first`. `scratch` needs a slot for each word.
    static void listRows(long[] bitmap, int words, int first, int[] rows, int[] scratch) {
        int occupied = 0;
        for (int word = 0; word < words; word++) {
            scratch[occupied] = word;
            occupied += (int) ((bitmap[word] | -bitmap[word]) >>> 63);
        }
        int listed = 0;
        for (int next = 0; next < occupied; next++) {
            int word = scratch[next];
            long bits = bitmap[word];
            int base = first + word * Long.SIZE;
            int at = listed;
            listed += Long.bitCount(bits);
            // Four rows at a time, set or not: the processor cannot guess how many a word has.
            do {
                for (int i = 0; i < 4; i++) {
                    rows[at + i] = base + Long.numberOfTrailingZeros(bits);
                    bits &= bits - 1;
                }
                at += 4;
            } while (bits != 0);
        }
    }
}
