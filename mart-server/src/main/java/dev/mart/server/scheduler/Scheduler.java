package dev.mart.server.scheduler;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.message.Peer;
import dev.mart.node.Worker;
import java.util.function.Supplier;

/// Runs plans on the cluster.
public final class Scheduler implements AutoCloseable {
    /// @param node the naming node's embedded worker
    /// @param self where workers reach `node`
    /// @param topology read for each attempt at each query, so it should be cheap
    public Scheduler(Worker node, Peer self, Supplier<Topology> topology) {}
    /// Nothing happens until the execution is run.
    public Execution prepare(Catalog catalog, Query query) {
        return new Execution();
    }

    @Override
    public void close() {}
}
