package dev.mart.node.segment;

import dev.mart.common.error.SqlError;
import dev.mart.common.message.SegmentId;
import dev.mart.engine.segment.Block;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.segment.SegmentHeader;
import dev.mart.node.store.SegmentStore;
import java.util.Arrays;

/// A segment in this node's store, read through the block cache.
final class CachedSegment implements Segment {
    private static final int FIXED_BYTES = 200;
    private static final int BYTES_PER_COLUMN = 128;

    private final SegmentId id;
    private final SegmentHeader header;
    private final BlockCache.Slot[] slots;
    private final SegmentStore store;
    private final SegmentTransfer transfer;

    CachedSegment(SegmentId id, SegmentHeader header, BlockCache cache, SegmentStore store, SegmentTransfer transfer) {
        this.id = id;
        this.header = header;
        this.store = store;
        this.transfer = transfer;
        slots = new BlockCache.Slot[header.columns()];
        Arrays.setAll(slots, _ -> cache.new Slot());
    }

    @Override
    public SegmentHeader header() {
        return header;
    }

    @Override
    public Block block(int column) {
        Block block = slots[column].get();
        return block != null ? block : load(column);
    }

    /// Without its blocks, which the block cache counts.
    int retainedBytes() {
        return FIXED_BYTES + BYTES_PER_COLUMN * slots.length;
    }

    void dropBlocks() {
        for (BlockCache.Slot slot : slots) {
            slot.empty();
        }
    }

    private Block load(int column) {
        Block block;
        try {
            block = header.decode(column, store.block(id, column));
        } catch (SqlError e) {
            block = header.decode(column, transfer.repair(id, e).blocks().get(column));
        }
        return slots[column].fill(block);
    }
}
