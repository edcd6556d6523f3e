package dev.mart.engine.segment;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.FlatVector;
import java.util.List;

/// A segment of a table that has had columns added or dropped, read by the ordinals that they have now.
public record AlteredSegment(Segment stored, List<Source> columns) implements Segment {
    /// A column's block, and its value if the segment is too old to have that block.
    public record Source(int block, Layout layout, Value fill) {}

    @Override
    public SegmentHeader header() {
        return stored.header();
    }

    @Override
    public Zone zone(int column) {
        Source source = columns.get(column);
        return isStored(source)
                ? stored.zone(source.block())
                : filled(source, 1).zone();
    }

    @Override
    public Block block(int column) {
        Source source = columns.get(column);
        return isStored(source) ? stored.block(source.block()) : filled(source, rows());
    }

    private boolean isStored(Source source) {
        return source.block() < header().columns();
    }

    private static Block filled(Source source, int rows) {
        return Block.of(FlatVector.repeat(source.layout(), source.fill(), rows));
    }
}
