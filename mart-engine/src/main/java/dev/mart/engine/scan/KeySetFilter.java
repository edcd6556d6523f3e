package dev.mart.engine.scan;

import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.RangeBlock;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.LongVector;
import java.util.Arrays;
import java.util.List;

/// Drops integer keys that are not among `members`, which knows them by their low 32 bits.
record KeySetFilter(int column, BitFilter members) implements RowFilter {
    /// A bitmap this small stays in the first-level cache, however few keys it has.
    private static final int CHEAP_BITS = 1 << 17;
    private static final int MAX_BITS = 1 << 28;
    /// Keys that are further apart than this wrap around, and then one absent key in this many passes.
    private static final int BITS_PER_KEY = 64;

    static BitFilter members(LongVector keys, Bounds bounds) {
        int affordable = Math.clamp((long) BITS_PER_KEY * keys.size(), CHEAP_BITS, MAX_BITS);
        // Keys outside the bounds wrap around too, so even a narrow set takes some room.
        BitFilter members = new BitFilter(
                bounds.hasAtMost(affordable)
                        ? Math.max(CHEAP_BITS, (int) (bounds.max() - bounds.min()) + 1)
                        : affordable);
        long[] values = keys.values();
        for (int row = 0; row < values.length; row++) {
            if (!keys.isNull(row)) {
                members.add((int) values[row]);
            }
        }
        return members;
    }

    @Override
    public Role role() {
        return Role.OPTIONAL;
    }

    @Override
    public RowTest bind(Blocks blocks) {
        return blocks.block(column) instanceof RangeBlock block
                ? new RowTest.CodeSet(block.codes(), (int) block.zone().bounds().min(), members, List.of())
                : new RowTest.RowByRow(List.of(column), this::trueRows);
    }

    int[] trueRows(Batch batch) {
        LongVector keys = (LongVector) batch.column(0).flatten();
        long[] values = keys.values();
        int[] rows = new int[values.length];
        int count = 0;
        for (int row = 0; row < values.length; row++) {
            rows[count] = row;
            count += keys.isNull(row) ? 0 : members.count((int) values[row]);
        }
        return Arrays.copyOf(rows, count);
    }
}
