package dev.mart.engine.segment;

import dev.mart.engine.vector.Batch;
import java.util.BitSet;
import java.util.List;

/// Turns rows into segments and back.
public final class Segments {
    public static final int MAX_ROWS = 1 << 16;

    private Segments() {}

    public static EncodedSegment encode(Batch rows) {
        SegmentWriter segment = new SegmentWriter(rows.size());
        rows.columns().forEach(segment::add);
        return segment.finish();
    }

    /// All rows of the columns at `ordinals`.
    public static Batch read(Blocks segment, List<Integer> ordinals) {
        return new Batch(
                ordinals.stream()
                        .map(column -> segment.block(column).slice(0, segment.rows()))
                        .toList(),
                segment.rows());
    }

    /// The rows that are not deleted, in order.
    public static int[] liveRows(Blocks segment) {
        long[] words = segment.deletedRows();
        BitSet live = words == null ? new BitSet() : BitSet.valueOf(words);
        live.flip(0, segment.rows());
        return live.stream().toArray();
    }
}
