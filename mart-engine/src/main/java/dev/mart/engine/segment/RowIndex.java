package dev.mart.engine.segment;

import dev.mart.engine.vector.Bounds;

/// The rows that have each code of a block, so that a test for a few codes need not read the code of every row.
public sealed interface RowIndex permits RowBitmaps, RowLists {
    /// An index of `rows` rows whose codes are within `bounds`. They must be few enough to [suit][#suits] one.
    static RowIndex of(Codes codes, int rows, Bounds bounds) {
        int least = (int) bounds.min();
        int count = (int) bounds.max() - least + 1;
        return count <= RowBitmaps.MAX_CODES
                ? RowBitmaps.of(codes, rows, least, count)
                : RowLists.of(codes, rows, least, count);
    }

    /// With more codes, the place of each one's rows would take more room than the rows.
    static boolean suits(int rows, Bounds bounds) {
        return bounds.hasAtMost(rows / Integer.BYTES);
    }

    /// Sets the bits of the rows whose code is from `low` to `high`.
    void mark(int low, int high, long[] bitmap);

    /// The time that [#mark] takes, as the bytes that could be streamed in it.
    int cost(int low, int high);

    long retainedBytes();
}
