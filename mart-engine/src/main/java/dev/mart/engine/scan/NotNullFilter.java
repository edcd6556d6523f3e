package dev.mart.engine.scan;

import dev.mart.engine.segment.Blocks;

/// `column IS NOT NULL`, which the planner adds to many join keys. Most blocks answer it by their zone.
record NotNullFilter(int column, PredicateFilter fallback) implements RowFilter {
    @Override
    public Role role() {
        return Role.REQUIRED;
    }

    @Override
    public RowTest bind(Blocks blocks) {
        return blocks.zone(column).hasNulls() ? fallback.bind(blocks) : new RowTest.Known(true);
    }
}
