package dev.mart.node.store;

import dev.mart.common.message.SegmentId;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/// The store's keys. A header's key is the part's id (16 bytes), the fragment (4) and the segment's index (4); a
/// block's key adds the column (4). All are big-endian, so a segment's blocks lie together and in order.
final class SegmentKeys {
    private static final int HEADER_KEY_BYTES = 24;

    private SegmentKeys() {}

    static byte[] header(SegmentId id) {
        byte[] key = new byte[HEADER_KEY_BYTES];
        ByteBuffer.wrap(key)
                .putLong(id.part().getMostSignificantBits())
                .putLong(id.part().getLeastSignificantBits())
                .putInt(id.fragment())
                .putInt(id.index());
        return key;
    }

    static boolean isHeader(byte[] key) {
        return key.length == HEADER_KEY_BYTES;
    }

    static byte[] block(SegmentId id, int column) {
        byte[] key = Arrays.copyOf(header(id), HEADER_KEY_BYTES + Integer.BYTES);
        ByteBuffer.wrap(key).putInt(HEADER_KEY_BYTES, column);
        return key;
    }

    /// Sorts after every block of the segment, and before any other segment's.
    static byte[] afterBlocks(SegmentId id) {
        return block(id, Integer.MAX_VALUE);
    }

    /// The segment that either kind of key belongs to.
    static SegmentId segmentOf(byte[] key) {
        ByteBuffer in = ByteBuffer.wrap(key);
        return new SegmentId(new UUID(in.getLong(), in.getLong()), in.getInt(), in.getInt());
    }
}
