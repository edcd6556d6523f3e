package dev.mart.engine.segment;

import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.Rows;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Integers, or the digits of decimals, as their distance from the least of them. NULL has the code after the
/// greatest, so no range of values takes it in.
public record RangeBlock(Codes codes, Zone zone, boolean decimal) implements Block {
    private static final int MAX_VALUE_CODES = Integer.MAX_VALUE - 1;

    /// Empty if the values are not exact numbers within 31 bits of each other.
    static Optional<RangeBlock> of(FlatVector values) {
        Zone zone = Zone.of(values);
        if (!zone.bounds().hasAtMost(MAX_VALUE_CODES)) {
            return Optional.empty();
        }
        long[] numbers =
                values instanceof DecimalVector decimals ? decimals.unscaled() : ((LongVector) values).values();
        boolean[] nulls = values.nulls();
        if (nulls != null) {
            numbers = numbers.clone();
            long nullNumber = zone.bounds().min() + valueCodes(zone);
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = nulls[i] ? nullNumber : numbers[i];
            }
        }
        return Optional.of(new RangeBlock(
                Codes.of(numbers, zone.bounds().min(), codeCount(zone) - 1), zone, values instanceof DecimalVector));
    }

    static int codeCount(Zone zone) {
        return valueCodes(zone) + (zone.hasNulls() ? 1 : 0);
    }

    private static int valueCodes(Zone zone) {
        return zone.bounds().isEmpty()
                ? 0
                : (int) (zone.bounds().max() - zone.bounds().min()) + 1;
    }

    public int codeCount() {
        return codeCount(zone);
    }

    /// The value of each code, as if this were a dictionary. Rows need not have them all.
    public FlatVector entries() {
        return decode(Rows.range(0, codeCount()), false);
    }

    @Override
    public FlatVector slice(int from, int to) {
        if (!zone.hasNulls()) {
            long[] values = new long[to - from];
            codes.widen(from, zone.bounds().min(), values);
            return wrap(values, null);
        }
        int[] sliced = new int[to - from];
        codes.copy(from, sliced.length, sliced);
        return decode(sliced, false);
    }

    @Override
    public FlatVector select(int[] rows, int count) {
        int[] selected = new int[count];
        codes.gather(rows, count, selected);
        return decode(selected, Nulls.hasNullRow(selected, count));
    }

    private FlatVector decode(int[] rowCodes, boolean hasNullRow) {
        long base = zone.bounds().min();
        long[] values = new long[rowCodes.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = base + rowCodes[i];
        }
        boolean[] nulls = null;
        if (hasNullRow || zone.hasNulls()) {
            int nullCode = valueCodes(zone);
            nulls = new boolean[values.length];
            for (int i = 0; i < values.length; i++) {
                nulls[i] = Integer.compareUnsigned(rowCodes[i], nullCode) >= 0;
            }
        }
        return wrap(values, nulls);
    }

    private FlatVector wrap(long[] values, boolean @Nullable [] nulls) {
        return decimal ? new DecimalVector(values, zone.scale(), nulls) : new LongVector(values, nulls);
    }

    @Override
    public long retainedBytes() {
        return codes.retainedBytes();
    }
}
