package dev.mart.node;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.engine.memory.MemoryBudget;

/// A process's memory, divided between its uses. All the nodes in one process should share one.
public final class NodeMemory {
    private final MemoryBudget work;
    /// Divides `totalBytes` of the heap.
    public NodeMemory(long totalBytes) {
        checkArgument(totalBytes > 0);
        work = new MemoryBudget(totalBytes * 30 / 100);
    }

    public static NodeMemory ofHeap() {
        return new NodeMemory(Runtime.getRuntime().maxMemory());
    }
    /// What queries and writes draw on.
    public MemoryBudget work() {
        return work;
    }
}
