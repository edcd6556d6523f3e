package dev.mart.common.catalog;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Streams;
import java.util.List;

/// What the planner knows of one column of a part, or of a whole table once the parts' statistics are merged.
///
/// `min` and `max` are those of the finite values of numbers, dates and times, as they are held; both are 0 for other
/// types. `sketch` is a HyperLogLog of the distinct values, with one character for each register: `0` plus its rank.
/// `bytes` is the memory that the values take when they are not encoded.
public record ColumnStatistics(long nulls, double min, double max, String sketch, long bytes) {
    /// Few enough to keep a part's znode small. Distinct counts are then typically within a tenth of the truth.
    public static final int REGISTERS = 128;

    /// The statistics of no rows.
    public static final ColumnStatistics EMPTY = of(0, 0, 0, new byte[REGISTERS], 0);

    public ColumnStatistics {
        checkArgument(sketch.length() == REGISTERS, "a sketch has %s registers", sketch.length());
    }

    public static ColumnStatistics of(long nulls, double min, double max, byte[] ranks, long bytes) {
        char[] sketch = new char[REGISTERS];
        for (int i = 0; i < REGISTERS; i++) {
            sketch[i] = (char) ('0' + ranks[i]);
        }
        return new ColumnStatistics(nulls, min, max, new String(sketch), bytes);
    }

    /// Merges two lists that have an entry for each column. An empty list stands for no rows.
    public static List<ColumnStatistics> merge(List<ColumnStatistics> first, List<ColumnStatistics> second) {
        if (first.isEmpty() || second.isEmpty()) {
            return first.isEmpty() ? second : first;
        }
        return Streams.zip(first.stream(), second.stream(), ColumnStatistics::plus)
                .toList();
    }

    /// The statistics of the rows of both.
    public ColumnStatistics plus(ColumnStatistics other) {
        long allNulls = nulls + other.nulls;
        if (!hasValues() || !other.hasValues()) {
            ColumnStatistics filled = hasValues() ? this : other;
            return new ColumnStatistics(allNulls, filled.min, filled.max, filled.sketch, bytes + other.bytes);
        }
        byte[] ranks = new byte[REGISTERS];
        for (int i = 0; i < REGISTERS; i++) {
            ranks[i] = (byte) Math.max(rank(i), other.rank(i));
        }
        return of(allNulls, Math.min(min, other.min), Math.max(max, other.max), ranks, bytes + other.bytes);
    }

    /// An estimate of the number of distinct values other than NULL.
    public double distinct() {
        double sum = 0;
        int unused = 0;
        for (int i = 0; i < REGISTERS; i++) {
            sum += Math.scalb(1.0, -rank(i));
            unused += rank(i) == 0 ? 1 : 0;
        }
        double estimate = 0.7213 / (1 + 1.079 / REGISTERS) * REGISTERS * REGISTERS / sum;
        // While some registers are unused, their share is the better measure (linear counting).
        return estimate <= 2.5 * REGISTERS && unused > 0 ? REGISTERS * Math.log((double) REGISTERS / unused) : estimate;
    }

    private boolean hasValues() {
        return !sketch.equals(EMPTY.sketch);
    }

    private int rank(int register) {
        return sketch.charAt(register) - '0';
    }
}
