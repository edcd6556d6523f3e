package dev.mart.common.message;

/// The BIGINTs that tell the rows of one [TableVersion] apart. A scan gives them as a column after the table's last.
/// They are never stored, and mean nothing in another version.
public final class RowIds {
    private static final int ROW_BITS = 16;
    private static final int SEGMENT_BITS = 31;

    private RowIds() {}

    /// The id of the first row of the segment at `place` in [TableVersion#rowSegments]. The others count on from it.
    public static long first(int fragment, int place) {
        return ((long) fragment << SEGMENT_BITS | place) << ROW_BITS;
    }

    public static int fragment(long id) {
        return (int) (id >>> (SEGMENT_BITS + ROW_BITS));
    }

    public static int place(long id) {
        return (int) (id >>> ROW_BITS) & Integer.MAX_VALUE;
    }

    /// The row's number in its segment.
    public static int row(long id) {
        return (int) id & ((1 << ROW_BITS) - 1);
    }
}
