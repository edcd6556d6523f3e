package dev.mart.engine.scan;

import dev.mart.engine.segment.Blocks;
import dev.mart.engine.vector.Bounds;

/// Drops integer keys outside `bounds`: whole segments by their zones, and rows by the fastest test there is.
record KeyRangeFilter(int column, Bounds bounds) implements RowFilter {
    @Override
    public Role role() {
        return Role.OPTIONAL;
    }

    @Override
    public boolean excludes(Blocks blocks) {
        return bounds.intersection(blocks.zone(column).bounds()).isEmpty();
    }

    @Override
    public RowTest bind(Blocks blocks) {
        return RangeFilter.within(bounds, blocks, column).orElse(new RowTest.Known(true));
    }
}
