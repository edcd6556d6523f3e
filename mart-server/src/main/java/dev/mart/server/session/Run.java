package dev.mart.server.session;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Cancellation;
import dev.mart.server.cluster.Snapshot;
import dev.mart.server.cluster.Transaction;
import java.util.List;

/// What one execution of a command works with.
record Run(Transaction transaction, Snapshot snapshot, List<Value> parameters, Cancellation cancellation) {
    Catalog catalog() {
        return snapshot.catalog();
    }
}
