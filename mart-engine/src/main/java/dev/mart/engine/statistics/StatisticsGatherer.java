package dev.mart.engine.statistics;

import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.util.List;

/// Measures a batch in one pass over each column. The hashes end up in stored sketches: changing them would make
/// old and new parts seem to have no value in common.
public final class StatisticsGatherer {
    private static final int REGISTER_BITS = Integer.numberOfTrailingZeros(ColumnStatistics.REGISTERS);
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] ranks = new byte[ColumnStatistics.REGISTERS];
    private double min = Double.POSITIVE_INFINITY;
    private double max = Double.NEGATIVE_INFINITY;
    private long nulls;

    private StatisticsGatherer() {}

    /// The statistics of each column. Combine those of several batches with [ColumnStatistics#merge].
    public static List<ColumnStatistics> gather(Batch batch) {
        return batch.columns().stream()
                .map(column -> new StatisticsGatherer().measure(column.flatten()))
                .toList();
    }

    private ColumnStatistics measure(FlatVector vector) {
        boolean[] isNull = vector.nulls();
        double unit = vector instanceof DecimalVector decimals ? Math.pow(10, decimals.scale()) : 1;
        for (int row = 0; row < vector.size(); row++) {
            if (isNull != null && isNull[row]) {
                nulls++;
            } else if (vector instanceof LongVector longs) {
                addNumber((double) longs.values()[row], longs.values()[row]);
            } else if (vector instanceof TextVector text) {
                addHash(hash(text.bytes(), text.starts()[row], text.ends()[row]));
            } else if (vector instanceof DecimalVector decimals) {
                addNumber(decimals.unscaled()[row] / unit);
            } else if (vector instanceof DoubleVector doubles) {
                addNumber(doubles.values()[row]);
            } else if (vector.valueAt(row) instanceof Value.Decimal(BigDecimal wide)) {
                addNumber(wide.doubleValue());
            } else {
                addHash(vector.valueAt(row).hashCode());
            }
        }
        return min <= max ? ColumnStatistics.of(nulls, min, max, ranks) : ColumnStatistics.of(nulls, 0, 0, ranks);
    }

    private void addNumber(double value) {
        addNumber(value, Double.doubleToRawLongBits(value));
    }

    private void addNumber(double value, long bits) {
        if (value < min && Double.isFinite(value)) {
            min = value;
        }
        if (value > max && Double.isFinite(value)) {
            max = value;
        }
        addHash(bits);
    }

    private void addHash(long bits) {
        long hash = mix(mix(bits + MULTIPLIER));
        int register = (int) (hash >>> (Long.SIZE - REGISTER_BITS));
        int rank = Long.numberOfLeadingZeros(hash << REGISTER_BITS) + 1;
        if (rank > ranks[register]) {
            ranks[register] = (byte) rank;
        }
    }

    private static long hash(byte[] bytes, int start, int end) {
        long hash = (long) end - start;
        int at = start;
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            hash = mix(hash ^ (long) WORDS.get(bytes, at));
        }
        long tail = 0;
        for (; at < end; at++) {
            tail = tail << Byte.SIZE | Byte.toUnsignedLong(bytes[at]);
        }
        return mix(hash) ^ tail;
    }

    private static long mix(long bits) {
        return (bits ^ (bits >>> 32)) * MULTIPLIER;
    }
}
