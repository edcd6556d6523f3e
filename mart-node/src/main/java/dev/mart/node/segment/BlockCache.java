package dev.mart.node.segment;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import dev.mart.engine.segment.Block;
import java.lang.ref.WeakReference;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Bounds the decoded blocks that a process keeps.
///
/// A query reads thousands of blocks, so a hit must cost next to nothing: each block hangs in a [Slot] of its
/// segment, and Caffeine only decides which slots to empty. It learns what is in use from a sample of the hits.
///
/// A block that is kept and then dropped costs the garbage collector several times what reading it does. So a full
/// cache takes in only a block that is missed again soon, which those of a scan larger than the cache never are.
public final class BlockCache {
    private static final int HITS_PER_SAMPLE = 16;
    private static final int SLOT_BYTES = 128;

    /// A full cache is often short of room for good, so a block is unpacked only after this many hits.
    private static final int HITS_TO_UNPACK = 8;

    /// One in this many of the other blocks is taken in too, so that those which nobody reads any more give way.
    private static final int MISSES_PER_CHANCE = 128;

    private final long limitBytes;
    private final Cache<Slot, Block> filled;

    /// The clock by which "soon" is told.
    private final AtomicLong missedBytes = new AtomicLong();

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

        /// A block that was not taken in. A scan asks for it again at once if it both tests and gives the column.
        private volatile @Nullable WeakReference<Block> passing;

        /// Until the clock is here, a miss comes soon after the last.
        private volatile long soonUntil;

        /// Hits until the block is unpacked. Threads may lose each other's counts.
        private int hitsLeft;

        @Nullable
        Block get() {
            Block held = block;
            if (held == null) {
                WeakReference<Block> last = passing;
                return last == null ? null : last.get();
            }
            if (hitsLeft > 0 && --hitsLeft <= 0) {
                return put(held.unpacked());
            }
            if (ThreadLocalRandom.current().nextInt(HITS_PER_SAMPLE) == 0) {
                var _ = filled.getIfPresent(this);
            }
            return held;
        }

        /// Returns the block in the form to use.
        Block fill(Block read) {
            if (weight() < limitBytes - limitBytes / 16) {
                hitsLeft = 0;
                return put(read.unpacked());
            }
            long now = missedBytes.addAndGet(read.retainedBytes());
            boolean isSoon = now <= soonUntil;
            soonUntil = now + limitBytes;
            if (isSoon || ThreadLocalRandom.current().nextInt(MISSES_PER_CHANCE) == 0) {
                hitsLeft = HITS_TO_UNPACK;
                return put(read);
            }
            passing = new WeakReference<>(read);
            return read;
        }

        private Block put(Block decoded) {
            passing = null;
            filled.asMap().compute(this, (_, _) -> {
                block = decoded;
                return decoded;
            });
            return decoded;
        }

        void empty() {
            passing = null;
            filled.asMap().computeIfPresent(this, (_, _) -> {
                block = null;
                return null;
            });
        }
    }
}
