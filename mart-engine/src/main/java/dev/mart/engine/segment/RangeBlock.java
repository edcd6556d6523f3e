package dev.mart.engine.segment;

import dev.mart.common.type.Layout;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.RangeVector;
import dev.mart.engine.vector.Rows;
import java.util.Optional;

/// Integers, or the digits of decimals, as their distance from the least of them. NULL has the code after the
/// greatest, so no range of values takes it in.
public record RangeBlock(Codes codes, Zone zone, boolean decimal) implements CodedBlock {
    /// Empty if the values are not exact numbers within 31 bits of each other.
    static Optional<RangeBlock> of(FlatVector values) {
        return RangeVector.of(values).map(numbers -> {
            Zone zone = Zone.of(numbers.coding());
            numbers.copyCodes(numbers.codes());
            return new RangeBlock(
                    Codes.of(numbers.codes(), codeCount(zone) - 1), zone, numbers.layout() == Layout.DECIMAL);
        });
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

    @Override
    public Coding.Distances coding() {
        return Coding.Distances.of(
                zone.bounds(), decimal ? Layout.DECIMAL : Layout.LONG, zone.scale(), zone.hasNulls());
    }

    /// The value of each code, as if this were a dictionary. Rows need not have them all.
    public FlatVector entries() {
        return decode(Rows.range(0, codeCount()));
    }

    @Override
    public FlatVector slice(int from, int to) {
        if (!zone.hasNulls()) {
            long[] values = new long[to - from];
            codes.widen(from, zone.bounds().min(), values);
            return coding().wrap(values, null);
        }
        int[] sliced = new int[to - from];
        codes.copy(from, sliced.length, sliced);
        return decode(sliced);
    }

    @Override
    public FlatVector select(int[] rows, int count) {
        return decode(codes.select(rows, count));
    }

    /// Turns NULL's code into [Vector#NULL_ROW] among the first `count` of `rowCodes`.
    void markNulls(int[] rowCodes, int count) {
        if (zone.hasNulls()) {
            int last = valueCodes(zone) - 1;
            for (int i = 0; i < count; i++) {
                rowCodes[i] |= (last - rowCodes[i]) >> 31;
            }
        }
    }

    private FlatVector decode(int[] rowCodes) {
        markNulls(rowCodes, rowCodes.length);
        return coding().decode(rowCodes);
    }

    @Override
    public Block unpacked() {
        return codes instanceof PackedCodes ? new RangeBlock(codes.unpacked(), zone, decimal) : this;
    }

    @Override
    public long retainedBytes() {
        return codes.retainedBytes();
    }
}
