package dev.mart.server.cluster;

import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.vector.Batch;
import java.util.List;

/// A list of changes that commit together.
public final class Transaction implements AutoCloseable {
    public Snapshot snapshot() {
        throw SqlError.unsupported("a cluster");
    }

    public void query(Snapshot snapshot, PlanNode root, List<Value> parameters, Sink sink) {}

    public void createTable(TableDefinition table) {}

    public void dropTable(TableDefinition table) {}

    public void append(TableDefinition table, Batch rows) {}

    public void commit() {}

    public void cancel(SqlError reason) {}

    @Override
    public void close() {}
}
