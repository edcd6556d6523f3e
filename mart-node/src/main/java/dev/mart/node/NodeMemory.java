package dev.mart.node;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.engine.aligned.AlignedColumns;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.node.segment.BlockCache;
import dev.mart.node.segment.Caches;
import dev.mart.node.segment.DimensionCache;

/// A process's memory, divided between its uses. All the nodes in one process should share one. The part that is
/// not given out is for the garbage collector, and for the batches that operators are working on.
public final class NodeMemory {
    private static final int BLOCK_PERCENT = 26;
    private static final int ALIGNED_PERCENT = 24;
    private static final int WORK_PERCENT = 20;
    private static final int DIMENSION_PERCENT = 8;
    private static final int EXCHANGE_PERCENT = 6;
    private static final int HEADER_PERCENT = 1;

    private final MemoryBudget work;
    private final MemoryBudget exchanges;
    private final Caches caches;
    private final long dimensionBytes;
    private final AlignedColumns alignedColumns;

    /// Divides `totalBytes` of the heap.
    public NodeMemory(long totalBytes) {
        this(totalBytes, Long.MAX_VALUE, true);
    }

    /// Blocks and aligned columns together take no more than `maxCacheBytes`. Without `aligns`, blocks have it all.
    public NodeMemory(long totalBytes, long maxCacheBytes, boolean aligns) {
        checkArgument(totalBytes > 0);
        long percent = totalBytes / 100;
        work = new MemoryBudget(WORK_PERCENT * percent);
        long cacheBytes = Math.min(maxCacheBytes, (BLOCK_PERCENT + ALIGNED_PERCENT) * percent);
        long alignedBytes = aligns ? cacheBytes / (BLOCK_PERCENT + ALIGNED_PERCENT) * ALIGNED_PERCENT : 0;
        alignedColumns = new AlignedColumns(alignedBytes);
        exchanges = new MemoryBudget(EXCHANGE_PERCENT * percent);
        dimensionBytes = DIMENSION_PERCENT * percent;
        caches = new Caches(
                new BlockCache(cacheBytes - alignedBytes),
                new DimensionCache(dimensionBytes),
                HEADER_PERCENT * percent);
    }

    public static NodeMemory ofHeap() {
        return new NodeMemory(Runtime.getRuntime().maxMemory());
    }

    /// What queries and writes draw on.
    public MemoryBudget work() {
        return work;
    }

    /// For rows that wait to be read. They cannot spill, so they must not compete with operators that take what is
    /// free.
    public MemoryBudget exchanges() {
        return exchanges;
    }

    public AlignedColumns alignedColumns() {
        return alignedColumns;
    }

    long dimensionBytes() {
        return dimensionBytes;
    }

    Caches caches() {
        return caches;
    }
}
