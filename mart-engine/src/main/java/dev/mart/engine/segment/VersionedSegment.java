package dev.mart.engine.segment;

import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.LongVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A segment as one version of its table has it: some rows may be deleted, and each has an id.
public final class VersionedSegment implements Segment {
    private final Segment whole;
    private final long @Nullable [] deletedRows;
    private final int idColumn;
    private final long firstId;

    /// The rows' ids count up from `firstId`, and are read as `idColumn`.
    public VersionedSegment(Segment whole, long @Nullable [] deletedRows, int idColumn, long firstId) {
        this.whole = whole;
        this.deletedRows = deletedRows;
        this.idColumn = idColumn;
        this.firstId = firstId;
    }

    @Override
    public SegmentHeader header() {
        return whole.header();
    }

    @Override
    public Segment whole() {
        return whole;
    }

    @Override
    public long @Nullable [] deletedRows() {
        return deletedRows;
    }

    @Override
    public Zone zone(int column) {
        return column == idColumn ? new Zone(new Bounds(firstId, firstId + rows() - 1), 0, false) : whole.zone(column);
    }

    @Override
    public Block block(int column) {
        if (column != idColumn) {
            return whole.block(column);
        }
        long[] ids = new long[rows()];
        Arrays.setAll(ids, row -> firstId + row);
        return new PlainBlock(new LongVector(ids, null), zone(column));
    }
}
