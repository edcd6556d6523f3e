package dev.mart.engine.segment;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/// Turns rows into segments and back.
public final class Segments {
    public static final int MAX_ROWS = 1 << 16;

    private Segments() {}

    public static EncodedSegment encode(Batch rows) {
        checkArgument(rows.size() > 0 && rows.size() <= MAX_ROWS, "a segment cannot have %s rows", rows.size());
        List<byte[]> blocks = new ArrayList<>();
        List<SegmentHeader.Entry> entries = new ArrayList<>();
        for (Vector column : rows.columns()) {
            Block block = Block.of(column.flatten());
            byte[] bytes = BlockWriter.write(block, rows.size());
            blocks.add(bytes);
            entries.add(SegmentHeader.Entry.of(bytes, block.zone()));
        }
        return new EncodedSegment(new SegmentHeader(rows.size(), entries).encode(), blocks);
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
