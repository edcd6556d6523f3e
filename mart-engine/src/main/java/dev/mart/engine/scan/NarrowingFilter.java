package dev.mart.engine.scan;

import com.google.common.collect.Range;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.Zone;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import java.math.BigDecimal;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Drops values outside a `range` that narrows while the scan runs, wherever zones or codes can tell. It is not
/// optional, because it drops nothing at first and nearly everything later.
record NarrowingFilter(int column, Supplier<Range<BigDecimal>> range, boolean passesNulls) implements RowFilter {
    @Override
    public Role role() {
        return Role.REQUIRED;
    }

    @Override
    public RowTest bind(Blocks blocks) {
        Zone zone = blocks.zone(column);
        Range<BigDecimal> now = range.get();
        RowTest all = new RowTest.Known(true);
        return now.equals(Range.all()) || !zone.isBounded() || (passesNulls && zone.hasNulls())
                ? all
                : RangeFilter.within(RangeFilter.atScale(now, zone.scale()), blocks, column)
                        .orElse(all);
    }

    int[] trueRows(Batch batch) {
        Range<BigDecimal> now = range.get();
        if (now.equals(Range.all())) {
            return Rows.range(0, batch.size());
        }
        FlatVector keys = batch.column(0).flatten();
        return keys instanceof LongVector
                ? new KeySlice(0, RangeFilter.atScale(now, 0), passesNulls).trueRows(batch)
                : IntStream.range(0, keys.size())
                        .filter(row ->
                                keys.isNull(row) ? passesNulls : now.contains(BigDecimalVector.decimalAt(keys, row)))
                        .toArray();
    }
}
