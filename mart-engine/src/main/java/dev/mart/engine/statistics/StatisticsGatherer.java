package dev.mart.engine.statistics;

import com.google.common.primitives.Booleans;
import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.common.type.Layout;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.RangeVector;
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
    private StatisticsGatherer() {}

    /// The statistics of each column. Combine those of several batches with [ColumnStatistics#merge].
    public static List<ColumnStatistics> gather(Batch batch) {
        return batch.columns().stream().map(StatisticsGatherer::measure).toList();
    }

    public static ColumnStatistics measure(Vector column) {
        if (column instanceof DictionaryVector(int[] codes, TextVector entries) && entries.size() < codes.length) {
            return measureTexts(codes, entries);
        }
        return RangeVector.of(column)
                .map(StatisticsGatherer::measureNumbers)
                .orElseGet(() -> measureFlat(column.flatten()));
    }

    private static ColumnStatistics measureNumbers(RangeVector numbers) {
        int[] codes = numbers.codes();
        Coding.Distances coding = numbers.coding();
        int[] present = coding.hasNulls() ? withoutNulls(codes) : codes;
        int nulls = codes.length - present.length;
        // A repeat changes nothing, and where there are many, it costs less to tick each value off than to hash it.
        int[] sketched = coding.size() <= present.length / 4 ? distinct(present, coding.size()) : present;
        byte[] ranks = coding.layout() == Layout.LONG
                ? Sketch.ranksOf(coding.base(), sketched)
                : Sketch.ranksOf(coding.decode(sketched));
        long bytes = (Long.BYTES + (long) Nulls.bit(nulls > 0)) * codes.length;
        return statistics(nulls, ends(coding.bounds(), coding.scale()), ranks, bytes);
    }

    private static int[] withoutNulls(int[] codes) {
        int[] present = new int[codes.length];
        int count = 0;
        for (int code : codes) {
            present[count] = code;
            count += ~code >>> (Integer.SIZE - 1);
        }
        return Arrays.copyOf(present, count);
    }

    /// The codes that some row has, all of which are below `size`.
    private static int[] distinct(int[] codes, int size) {
        boolean[] seen = new boolean[size];
        for (int code : codes) {
            seen[code] = true;
        }
        return Rows.where(seen, true);
    }

    private static ColumnStatistics measureTexts(int[] codes, TextVector entries) {
        int[] counts = new int[1 + entries.size()];
        for (int code : codes) {
            counts[1 + code]++;
        }
        long nulls = counts[1 + Vector.NULL_ROW];
        long textBytes = 0;
        boolean[] inUse = new boolean[entries.size()];
        for (int entry = 0; entry < inUse.length; entry++) {
            long count = counts[1 + entry];
            inUse[entry] = count > 0;
            nulls += entries.isNull(entry) ? count : 0;
            textBytes += entries.isNull(entry) ? 0 : count * entries.byteLength(entry);
        }
        int[] used = Rows.where(inUse, true);
        byte[] ranks = Sketch.ranksOf(entries.select(used, used.length));
        return ColumnStatistics.of(nulls, 0, 0, ranks, decodedBytes(codes.length, nulls, textBytes));
    }

    private static ColumnStatistics measureFlat(FlatVector values) {
        boolean[] isNull = values.nulls();
        long nulls = isNull == null ? 0 : Booleans.countTrue(isNull);
        long bytes = values instanceof TextVector text
                ? decodedBytes(text.size(), nulls, text.totalBytes())
                : values.retainedBytes();
        return statistics(nulls, extremes(values), Sketch.ranksOf(values), bytes);
    }

    /// Rows of text may share their bytes here, but will not once they are decoded.
    private static long decodedBytes(int rows, long nulls, long textBytes) {
        return (2L * Integer.BYTES + Nulls.bit(nulls > 0)) * rows + textBytes;
    }

    private static ColumnStatistics statistics(long nulls, DoubleStream extremes, byte[] ranks, long bytes) {
        DoubleSummaryStatistics range = extremes.filter(Double::isFinite).summaryStatistics();
        return range.getCount() > 0
                ? ColumnStatistics.of(nulls, range.getMin(), range.getMax(), ranks, bytes)
                : ColumnStatistics.of(nulls, 0, 0, ranks, bytes);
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
