package dev.mart.engine.scan;

import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/// Loops over bitmaps of rows.
final class Bitmaps {
    /// The slots beyond its rows that [#listRows] may write to.
    static final int SPARE_ROWS = 64;

    private static final int GROUP_WORDS = Long.SIZE;
    private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;

    private Bitmaps() {}

    /// An empty bitmap that [#listRows] can read.
    static long[] ofRows(int rows) {
        return new long[Math.ceilDiv(rows, Long.SIZE * GROUP_WORDS) * GROUP_WORDS];
    }

    static int count(long[] bitmap, int words) {
        int count = 0;
        for (int word = 0; word < words; word++) {
            count += Long.bitCount(bitmap[word]);
        }
        return count;
    }

    /// Writes the rows whose bits are set, where bit 0 is row `first`.
    static void listRows(long[] bitmap, int words, int first, int[] rows) {
        int listed = 0;
        for (int group = 0; group < words; group += GROUP_WORDS) {
            long occupied = occupiedWords(bitmap, group) & (-1L >>> Math.max(0, group + GROUP_WORDS - words));
            for (; occupied != 0; occupied &= occupied - 1) {
                int word = group + Long.numberOfTrailingZeros(occupied);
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

    /// A bit for each word of a group that is not zero.
    private static long occupiedWords(long[] bitmap, int group) {
        long occupied = 0;
        for (int word = 0; word < GROUP_WORDS; word += LONGS.length()) {
            occupied |= LongVector.fromArray(LONGS, bitmap, group + word)
                            .compare(VectorOperators.NE, 0)
                            .toLong()
                    << word;
        }
        return occupied;
    }
}
