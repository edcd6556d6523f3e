package dev.mart.engine.vector;

/// Loops over lists of row numbers.
public final class Rows {
    private Rows() {}

    public static int[] range(int from, int to) {
        int[] rows = new int[to - from];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = from + i;
        }
        return rows;
    }

    /// The values at the first `count` of `rows`, with `absent` for each [Vector#NULL_ROW].
    public static int[] gather(int[] values, int[] rows, int count, int absent) {
        int[] gathered = new int[count];
        for (int i = 0; i < count; i++) {
            gathered[i] = rows[i] < 0 ? absent : values[rows[i]];
        }
        return gathered;
    }

    static long[] gather(long[] values, int[] rows, int count) {
        long[] gathered = new long[count];
        for (int i = 0; i < count; i++) {
            gathered[i] = rows[i] < 0 ? 0 : values[rows[i]];
        }
        return gathered;
    }
}
