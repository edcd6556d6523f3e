package dev.mart.engine.aligned;

import dev.mart.engine.segment.Block;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.DictionaryBlock;
import dev.mart.engine.segment.Zone;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A segment with attributes as further columns, numbered from [#FIRST_ATTRIBUTE].
public final class AlignedSegment implements Blocks {
    /// Above any table's own columns.
    public static final int FIRST_ATTRIBUTE = 1 << 12;

    private final Blocks segment;
    private final List<Attribute> attributes;
    private final List<AlignedColumn> columns;

    AlignedSegment(Blocks segment, List<Attribute> attributes, List<AlignedColumn> columns) {
        this.segment = segment;
        this.attributes = attributes;
        this.columns = columns;
    }

    @Override
    public int rows() {
        return segment.rows();
    }

    @Override
    public Zone zone(int column) {
        return column < FIRST_ATTRIBUTE ? segment.zone(column) : Zone.UNKNOWN;
    }

    @Override
    public Block block(int column) {
        return column < FIRST_ATTRIBUTE
                ? segment.block(column)
                : new DictionaryBlock(
                        aligned(column).codes,
                        attributes.get(column - FIRST_ATTRIBUTE).values().entries());
    }

    @Override
    public long @Nullable [] deletedRows() {
        return segment.deletedRows();
    }

    AlignedColumn aligned(int column) {
        return columns.get(column - FIRST_ATTRIBUTE);
    }
}
