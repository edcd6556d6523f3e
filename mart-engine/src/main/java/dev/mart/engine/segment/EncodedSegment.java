package dev.mart.engine.segment;

import java.util.List;

/// A segment's bytes, as they are sent and stored.
public record EncodedSegment(byte[] header, List<byte[]> blocks) {
    public EncodedSegment {
        blocks = List.copyOf(blocks);
    }

    public long byteCount() {
        return header.length + blocks.stream().mapToLong(block -> block.length).sum();
    }

    /// Reads these bytes where they are, decoding a block each time that it is asked for.
    public Segment open() {
        SegmentHeader decoded = SegmentHeader.decode(header);
        return new Segment() {
            @Override
            public SegmentHeader header() {
                return decoded;
            }

            @Override
            public Block block(int column) {
                return decoded.decode(column, blocks.get(column));
            }
        };
    }
}
