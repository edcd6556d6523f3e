package dev.mart.node.segment;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import dev.mart.engine.segment.Block;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Bounds the decoded blocks that a process keeps.
///
/// A query reads thousands of blocks, so a hit must cost next to nothing: each block hangs in a [Slot] of its
/// segment, and Caffeine only decides which slots to empty. It learns what is in use from a sample of the hits.
public final class BlockCache {
    private static final int HITS_PER_SAMPLE = 16;
    private static final int SLOT_BYTES = 128;

    /// Once the cache is full, most blocks are gone before their next use, so one is unpacked only after this many.
    private static final int HITS_TO_UNPACK = 8;

    private final long limitBytes;
    private final Cache<Slot, Block> filled;

    public BlockCache(long limitBytes) {
        this.limitBytes = limitBytes;
        filled = Caffeine.newBuilder()
                .maximumWeight(limitBytes)
                .executor(Runnable::run)
                .<Slot, Block>weigher((_, block) -> Ints.saturatedCast(SLOT_BYTES + block.retainedBytes()))
                .<Slot, Block>evictionListener((slot, _, _) -> requireNonNull(slot).block = null)
                .build();
    }

    public long usedBytes() {
        filled.cleanUp();
        return weight();
    }

    private long weight() {
        return filled.policy().eviction().orElseThrow().weightedSize().orElseThrow();
    }

    /// The place of one block.
    final class Slot {
        /// Changed only under Caffeine's lock on this slot's entry.
        private volatile @Nullable Block block;

        /// Hits until the block is unpacked. Threads may lose each other's counts.
        private int hitsLeft;

        @Nullable
        Block get() {
            Block held = block;
            if (held != null && hitsLeft > 0 && --hitsLeft <= 0) {
                return put(held.unpacked());
            }
            if (held != null && ThreadLocalRandom.current().nextInt(HITS_PER_SAMPLE) == 0) {
                var _ = filled.getIfPresent(this);
            }
            return held;
        }

        /// Returns the block as it is kept.
        Block fill(Block read) {
            boolean hasRoom = weight() < limitBytes - limitBytes / 16;
            hitsLeft = hasRoom ? 0 : HITS_TO_UNPACK;
            return put(hasRoom ? read.unpacked() : read);
        }

        private Block put(Block decoded) {
            filled.asMap().compute(this, (_, _) -> {
                block = decoded;
                return decoded;
            });
            return decoded;
        }

        void empty() {
            filled.asMap().computeIfPresent(this, (_, _) -> {
                block = null;
                return null;
            });
        }
    }
}
