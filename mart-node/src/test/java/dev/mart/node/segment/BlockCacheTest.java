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
    private final Block block = read().unpacked();
    private final BlockCache cache = new BlockCache(20 * block.retainedBytes());

    @Test
    void slotsBeyondTheLimitLetGoOfTheirBlocks() {
        List<BlockCache.Slot> slots = filledSlots(100);
        System.gc();

        assertThat(cache.usedBytes()).isLessThanOrEqualTo(20 * block.retainedBytes());
        assertThat(slots).filteredOn(slot -> slot.get() != null).hasSizeBetween(15, 20);

        slots.forEach(BlockCache.Slot::empty);
        assertThat(cache.usedBytes()).isZero();
        assertThat(slots).allMatch(slot -> slot.get() == null);
    }

    @Test
    void aScanLargerThanTheCacheLeavesMostOfWhatIsThere() {
        List<BlockCache.Slot> earlier = filledSlots(20);
        System.gc();
        List<BlockCache.Slot> kept =
                earlier.stream().filter(slot -> slot.get() != null).toList();

        filledSlots(200);
        System.gc();

        assertThat(kept).filteredOn(slot -> slot.get() != null).hasSizeGreaterThan(10);
    }

    @Test
    void aFullCacheTakesInABlockThatIsMissedAgainSoon() {
        filledSlots(100);
        BlockCache.Slot wanted = cache.new Slot();

        for (int miss = 0; miss < 10 && wanted.get() == null; miss++) {
            wanted.fill(read());
            System.gc();
        }

        assertThat(wanted.get()).isNotNull();
    }

    private List<BlockCache.Slot> filledSlots(int count) {
        List<BlockCache.Slot> slots =
                IntStream.range(0, count).mapToObj(_ -> cache.new Slot()).toList();
        slots.forEach(slot -> slot.fill(read()));
        return slots;
    }

    private Block read() {
        return SegmentHeader.decode(segment.header()).decode(0, segment.blocks().getFirst());
    }
}
