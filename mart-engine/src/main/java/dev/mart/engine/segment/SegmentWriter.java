package dev.mart.engine.segment;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.Layout;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.RangeVector;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Encodes a segment, a column at a time. It keeps nothing of the vectors that it is given.
public final class SegmentWriter {
    private final int rows;
    private final BlockWriter writer;
    private final List<byte[]> blocks = new ArrayList<>();
    private final List<SegmentHeader.Entry> entries = new ArrayList<>();

    public SegmentWriter(int rows) {
        checkArgument(rows > 0 && rows <= Segments.MAX_ROWS, "a segment cannot have %s rows", rows);
        this.rows = rows;
        writer = new BlockWriter(rows);
    }

    public int rows() {
        return rows;
    }

    /// Chooses the form as [Block#of] does.
    public void add(Vector column) {
        checkArgument(column.size() == rows, "a column has %s rows, not %s", column.size(), rows);
        Optional<RangeVector> numbers = RangeVector.of(column);
        Optional<DictionaryBlock> texts = column.layout() == Layout.TEXT ? dictionaryOf(column) : Optional.empty();
        if (numbers.isPresent()) {
            add(writer.write(numbers.get()), Zone.of(numbers.get().coding()));
        } else if (texts.isPresent()) {
            add(writer.write(texts.get()), texts.get().zone());
        } else {
            FlatVector values = column.flatten();
            add(writer.write(values), Zone.of(values));
        }
    }

    private void add(byte[] block, Zone zone) {
        blocks.add(block);
        entries.add(SegmentHeader.Entry.of(block, zone));
    }

    private static Optional<DictionaryBlock> dictionaryOf(Vector texts) {
        Optional<DictionaryBlock> merged =
                texts instanceof DictionaryVector(int[] codes, FlatVector _) && !Nulls.hasNullRow(codes, codes.length)
                        ? DictionaryBlock.merge(List.of(texts), texts.size())
                        : Optional.empty();
        return merged.or(() -> DictionaryBlock.of((TextVector) texts.flatten()));
    }

    public EncodedSegment finish() {
        return new EncodedSegment(new SegmentHeader(rows, entries).encode(), blocks);
    }
}
