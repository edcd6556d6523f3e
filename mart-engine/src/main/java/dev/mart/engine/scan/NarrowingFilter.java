package dev.mart.engine.scan;

import com.google.common.collect.Range;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.Zone;
import java.math.BigDecimal;
import java.util.function.Supplier;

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
}
