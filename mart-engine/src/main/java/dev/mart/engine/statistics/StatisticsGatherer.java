package dev.mart.engine.statistics;

import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.engine.key.KeyHash;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Measures the columns of rows as they are written.
public final class StatisticsGatherer {
    private static final int REGISTER_BITS = Integer.numberOfTrailingZeros(ColumnStatistics.REGISTERS);
    /// Sketches are stored and merged, so this never changes. It differs from the seed that picked the rows' fragment.
    private static final long SEED = 1;

    private StatisticsGatherer() {}

    /// The statistics of each column. Combine those of several batches with [ColumnStatistics#merge].
    public static List<ColumnStatistics> gather(Batch batch) {
        return batch.columns().stream().map(StatisticsGatherer::measure).toList();
    }

    private static long countNulls(Vector column) {
        long nulls = 0;
        if (!(column instanceof FlatVector flat && flat.nulls() == null)) {
            for (int row = 0; row < column.size(); row++) {
                nulls += Nulls.bit(column.isNull(row));
            }
        }
        return nulls;
    }

    /// The same set of values. A repeat changes nothing, and where there are many, it costs less to tick each value
    /// off than to hash it.
    private static FlatVector withFewerRepeats(Vector column) {
        if (column instanceof DictionaryVector(int[] codes, FlatVector entries)
                && entries.size() < codes.length
                && !Nulls.hasNullRow(codes, codes.length)) {
            boolean[] seen = new boolean[entries.size()];
            for (int code : codes) {
                seen[code] = true;
            }
            int[] used = Rows.where(seen, true);
            return entries.select(used, used.length);
        }
        if (column instanceof LongVector(long[] values, boolean[] nulls) && nulls == null && values.length > 0) {
            Bounds bounds = Bounds.of(values, null);
            if (bounds.hasAtMost(values.length / 2)) {
                boolean[] seen = new boolean[(int) (bounds.max() - bounds.min()) + 1];
                for (long value : values) {
                    seen[(int) (value - bounds.min())] = true;
                }
                return new LongVector(
                        Arrays.stream(Rows.where(seen, true))
                                .mapToLong(offset -> bounds.min() + offset)
                                .toArray(),
                        null);
            }
        }
        return column.flatten();
    }

    private static ColumnStatistics measure(Vector column) {
        long nulls = countNulls(column);
        long bytes = bytes(column, nulls > 0);
        FlatVector values = withFewerRepeats(column);
        byte[] ranks = new byte[ColumnStatistics.REGISTERS];
        boolean[] isNull = values.nulls();
        long[] hashes =
                values instanceof LongVector ? null : KeyHash.of(new Batch(List.of(values), values.size()), SEED);
        // Integers are hashed as they are read, which spares the most common columns an array of hashes.
        long[] words = hashes != null ? hashes : ((LongVector) values).values();
        for (int row = 0; row < words.length; row++) {
            long hash = hashes != null ? words[row] : KeyHash.of(words[row], SEED);
            int register = (int) (hash >>> (Long.SIZE - REGISTER_BITS));
            int rank = Long.numberOfLeadingZeros(hash << REGISTER_BITS) + 1;
            if (rank > ranks[register] && (isNull == null || !isNull[row])) {
                ranks[register] = (byte) rank;
            }
        }
        DoubleSummaryStatistics range =
                extremes(values).filter(Double::isFinite).summaryStatistics();
        return range.getCount() > 0
                ? ColumnStatistics.of(nulls, range.getMin(), range.getMax(), ranks, bytes)
                : ColumnStatistics.of(nulls, 0, 0, ranks, bytes);
    }

    /// Rows of text may share their bytes here, but will not once they are decoded.
    private static long bytes(Vector column, boolean hasNulls) {
        int[] codes = column instanceof DictionaryVector coded ? coded.codes() : null;
        if (!((column instanceof DictionaryVector coded ? coded.dictionary() : column) instanceof TextVector text)) {
            return column.flatten().retainedBytes();
        }
        long bytes = (2L * Integer.BYTES + Nulls.bit(hasNulls)) * column.size();
        for (int row = 0; row < column.size(); row++) {
            bytes += hasNulls && column.isNull(row) ? 0 : text.byteLength(codes == null ? row : codes[row]);
        }
        return bytes;
    }

    /// Some of the numbers, among them the least and the greatest.
    private static DoubleStream extremes(FlatVector values) {
        IntStream present = IntStream.range(0, values.size()).filter(row -> !values.isNull(row));
        return switch (values) {
            case LongVector integers -> ends(Bounds.of(integers.values(), integers.nulls()), 0);
            case DecimalVector decimals -> ends(Bounds.of(decimals.unscaled(), decimals.nulls()), decimals.scale());
            case DoubleVector floats -> present.mapToDouble(row -> floats.values()[row]);
            case BigDecimalVector decimals -> present.mapToDouble(row -> decimals.values()[row].doubleValue());
            case TextVector _, IntervalVector _ -> DoubleStream.empty();
        };
    }

    private static DoubleStream ends(Bounds bounds, int scale) {
        return bounds.isEmpty()
                ? DoubleStream.empty()
                : LongStream.of(bounds.min(), bounds.max()).mapToDouble(end -> end / Math.pow(10, scale));
    }
}
