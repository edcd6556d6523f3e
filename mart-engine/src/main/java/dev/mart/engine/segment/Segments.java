package dev.mart.engine.segment;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// Turns rows into segments and back.
public final class Segments {
    public static final int MAX_ROWS = 1 << 16;

    private Segments() {}

    public static EncodedSegment encode(Batch rows) {
        checkArgument(rows.size() > 0 && rows.size() <= MAX_ROWS, "a segment cannot have %s rows", rows.size());
        List<byte[]> blocks = new ArrayList<>();
        List<SegmentHeader.Entry> entries = new ArrayList<>();
        BlockWriter writer = new BlockWriter(rows.size());
        for (Vector column : rows.columns()) {
            Block block = blockOf(column);
            byte[] bytes = writer.write(block);
            blocks.add(bytes);
            entries.add(SegmentHeader.Entry.of(bytes, block.zone()));
        }
        return new EncodedSegment(new SegmentHeader(rows.size(), entries).encode(), blocks);
    }

    private static Block blockOf(Vector column) {
        Optional<DictionaryBlock> coded =
                column instanceof DictionaryVector(int[] codes, TextVector _) && !Nulls.hasNullRow(codes, codes.length)
                        ? DictionaryBlock.merge(List.of(column), column.size())
                        : Optional.empty();
        return coded.isPresent() ? coded.get() : Block.of(column.flatten());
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
