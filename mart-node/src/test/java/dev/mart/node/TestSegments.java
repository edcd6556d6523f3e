package dev.mart.node;

import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.engine.segment.EncodedSegment;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/// Segments of two BIGINT columns, whose rows follow from their id.
public final class TestSegments {
    /// Enough rows for a segment to be stored as a file of its own.
    public static final int LARGE = 20_000;
    public static final int SMALL = 10;

    private TestSegments() {}

    public static SegmentData of(int rows) {
        return of(new SegmentId(UUID.randomUUID(), 3, 0), rows);
    }

    public static SegmentData of(SegmentId id, int rows) {
        Random random = new Random(id.index());
        EncodedSegment encoded = Segments.encode(new Batch(
                List.of(
                        new LongVector(random.longs(rows).toArray(), null),
                        new LongVector(random.longs(rows).toArray(), null)),
                rows));
        return new SegmentData(id, encoded.header(), encoded.blocks());
    }
}
