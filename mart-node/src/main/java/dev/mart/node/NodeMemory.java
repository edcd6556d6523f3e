package dev.mart.node;

import static com.google.common.base.Preconditions.checkArgument;

/// A process's memory, divided between its uses. All the nodes in one process should share one.
public final class NodeMemory {
    /// Divides `totalBytes` of the heap.
    public NodeMemory(long totalBytes) {
        checkArgument(totalBytes > 0);
    }

    public static NodeMemory ofHeap() {
        return new NodeMemory(Runtime.getRuntime().maxMemory());
    }
}
