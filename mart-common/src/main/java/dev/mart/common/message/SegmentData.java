package dev.mart.common.message;

import java.util.List;

/// A segment as it is stored and sent: its header and one block for each column.
public record SegmentData(SegmentId id, byte[] header, List<byte[]> blocks) {
    /// The most bytes of segments that a sender should put in one message, unless a single segment is larger.
    public static final long MESSAGE_BYTES = 16 << 20;

    public SegmentData {
        blocks = List.copyOf(blocks);
    }

    public long bytes() {
        return header.length + blocks.stream().mapToLong(block -> block.length).sum();
    }
}
