package dev.mart.engine.segment;

/// A stored run of rows.
public interface Segment extends Blocks {
    SegmentHeader header();

    @Override
    default int rows() {
        return header().rows();
    }

    @Override
    default Zone zone(int column) {
        return header().zone(column);
    }

    /// The segment with its deleted rows too, which is equal in every version of the table that has the same columns.
    default Segment whole() {
        return this;
    }
}
