package dev.mart.node.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.message.SegmentData;
import dev.mart.engine.segment.Block;
import dev.mart.engine.segment.SegmentHeader;
import dev.mart.node.TestSegments;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BlockCacheTest {
    private final SegmentData segment = TestSegments.of(1000);
    private final Block block =
            SegmentHeader.decode(segment.header()).decode(0, segment.blocks().getFirst());
    private final BlockCache cache = new BlockCache(20 * block.retainedBytes());

    @Test
    void slotsBeyondTheLimitLetGoOfTheirBlocks() {
        List<BlockCache.Slot> slots =
                IntStream.range(0, 100).mapToObj(_ -> cache.new Slot()).toList();
        slots.forEach(slot -> slot.fill(block));

        assertThat(cache.usedBytes()).isLessThanOrEqualTo(20 * block.retainedBytes());
        assertThat(slots).filteredOn(slot -> slot.get() != null).hasSizeBetween(15, 20);

        slots.forEach(BlockCache.Slot::empty);
        assertThat(cache.usedBytes()).isZero();
        assertThat(slots).allMatch(slot -> slot.get() == null);
    }
}
