package dev.mart.server.cluster;

import dev.mart.common.error.SqlError;
import dev.mart.node.Worker;
import dev.mart.node.WorkerOptions;

/// Starts workers as members of a cluster.
public final class WorkerNode {
    private WorkerNode() {}

    /// Waits for ZooKeeper, starts a worker and announces its address. With `join` it asks to be given fragments.
    public static Worker start(WorkerOptions options, String zooKeeper, boolean join) {
        throw SqlError.unsupported("a worker");
    }
}
