package dev.mart.engine.scan;

import dev.mart.engine.segment.Blocks;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import java.util.List;
import java.util.Optional;

/// Passes exactly the rows whose integer `column` is within `bounds`, and those where it is NULL if `takesNulls`.
public record KeySlice(int column, Bounds bounds, boolean takesNulls) implements RowFilter {
    @Override
    public Role role() {
        return Role.REQUIRED;
    }

    @Override
    public boolean excludes(Blocks blocks) {
        return !wantsNullsOf(blocks)
                && bounds.intersection(blocks.zone(column).bounds()).isEmpty();
    }

    @Override
    public RowTest bind(Blocks blocks) {
        Optional<RowTest> byCode = wantsNullsOf(blocks) ? Optional.empty() : RangeFilter.within(bounds, blocks, column);
        return byCode.orElseGet(() -> new RowTest.RowByRow(List.of(column), this::trueRows));
    }

    private boolean wantsNullsOf(Blocks blocks) {
        return takesNulls && blocks.zone(column).hasNulls();
    }

    int[] trueRows(Batch batch) {
        LongVector keys = (LongVector) batch.column(0).flatten();
        long[] values = keys.values();
        boolean[] passes = new boolean[values.length];
        for (int row = 0; row < passes.length; row++) {
            passes[row] = keys.isNull(row) ? takesNulls : values[row] >= bounds.min() && values[row] <= bounds.max();
        }
        return Rows.where(passes, true);
    }
}
