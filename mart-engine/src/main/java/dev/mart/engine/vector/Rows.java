package dev.mart.engine.vector;

import java.util.Arrays;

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

    /// The rows whose flag is `wanted`.
    public static int[] where(boolean[] flags, boolean wanted) {
        int[] rows = new int[flags.length];
        int count = 0;
        for (int row = 0; row < flags.length; row++) {
            rows[count] = row;
            count += flags[row] == wanted ? 1 : 0;
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    /// The rows of each bucket, in order, given the bucket of each row.
    public static int[][] byBucket(int[] bucketOfRow, int buckets) {
        int[] sizes = new int[buckets];
        for (int bucket : bucketOfRow) {
            sizes[bucket]++;
        }
        int[][] rows = new int[buckets][];
        Arrays.setAll(rows, bucket -> new int[sizes[bucket]]);
        for (int row = bucketOfRow.length - 1; row >= 0; row--) {
            rows[bucketOfRow[row]][--sizes[bucketOfRow[row]]] = row;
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

    /// Puts the values at `rows`, none of which is [Vector#NULL_ROW], into `target` from `first` on.
    static void gather(long[] values, int[] rows, long[] target, int first) {
        for (int i = 0; i < rows.length; i++) {
            target[first + i] = values[rows[i]];
        }
    }

    static long[] gather(long[] values, int[] rows, int count) {
        long[] gathered = new long[count];
        for (int i = 0; i < count; i++) {
            gathered[i] = rows[i] < 0 ? 0 : values[rows[i]];
        }
        return gathered;
    }
}
