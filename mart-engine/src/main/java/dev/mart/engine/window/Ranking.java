package dev.mart.engine.window;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;

/// The window functions that depend only on where a row is in its partition.
final class Ranking {
    private Ranking() {}

    static Vector rowNumber(Page page, Extents partitions, Extents unusedPeers) {
        return longs(page, i -> page.first() + i - partitions.starts()[i] + 1L);
    }

    static Vector rank(Page page, Extents partitions, Extents peers) {
        return longs(page, i -> peers.starts()[i] - partitions.starts()[i] + 1L);
    }

    static WindowFunction denseRank(Span span) {
        Span.Cursor cursor = span.cursor();
        return (page, partitions, _) -> longs(page, i -> {
            Page first = cursor.pageOf(partitions.starts()[i]);
            return page.peerNumbers()[i] - first.peerNumbers()[partitions.starts()[i] - first.first()] + 1;
        });
    }

    static Vector percentRank(Page page, Extents partitions, Extents peers) {
        return doubles(
                page, i -> (double) (peers.starts()[i] - partitions.starts()[i]) / Math.max(1, partitions.size(i) - 1));
    }

    static Vector cumeDist(Page page, Extents partitions, Extents peers) {
        return doubles(page, i -> (double) (peers.ends()[i] - partitions.starts()[i]) / partitions.size(i));
    }

    /// The number of buckets is read from each partition's first row.
    static WindowFunction ntile(Span span, int bucketsColumn) {
        return (page, partitions, _) -> {
            LongVector buckets = (LongVector) span.gather(bucketsColumn, partitions.starts());
            long[] tiles = new long[page.size()];
            Arrays.setAll(
                    tiles,
                    i -> buckets.isNull(i)
                            ? 0
                            : tile(page.first() + i - partitions.starts()[i], partitions.size(i), buckets.values()[i]));
            return new LongVector(tiles, buckets.nulls());
        };
    }

    private static long tile(long row, long rows, long buckets) {
        if (buckets <= 0) {
            throw SqlError.of(SqlState.INVALID_ARGUMENT_FOR_NTILE, "argument of ntile must be greater than zero");
        }
        // The rows that do not divide evenly go one each to the first buckets.
        long smallSize = rows / buckets;
        long largeBuckets = rows % buckets;
        return 1 + (row < largeBuckets * (smallSize + 1) ? row / (smallSize + 1) : (row - largeBuckets) / smallSize);
    }

    private static LongVector longs(Page page, IntToLongFunction valueOfRow) {
        long[] values = new long[page.size()];
        Arrays.setAll(values, valueOfRow);
        return new LongVector(values, null);
    }

    private static DoubleVector doubles(Page page, IntToDoubleFunction valueOfRow) {
        double[] values = new double[page.size()];
        Arrays.setAll(values, valueOfRow);
        return new DoubleVector(values, null);
    }
}
