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
}
