package dev.mart.server.cluster;

import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import java.util.List;

/// A list of changes that commit together.
public final class Transaction implements AutoCloseable {
    public Snapshot snapshot() {
        return new Snapshot();
    }

    public void query(Snapshot snapshot, PlanNode root, List<Value> parameters, Sink sink) {}

    public void createTable(TableDefinition table) {}

    /// With `replace`, a view of the same name keeps its id and takes the new definition.
    public void createView(View view, boolean replace) {}

    public void createSchema(String name) {}

    /// Returns the further views that `cascade` dropped.
    public List<Relation> drop(List<? extends Relation> relations, boolean cascade) {
        return List.of();
    }

    /// Returns the tables and views that `cascade` dropped.
    public List<Relation> dropSchemas(List<String> names, boolean cascade) {
        return List.of();
    }

    /// Follows a statement's last append: it makes the checks that need all of its rows.
    public void finishAppend(TableDefinition table) {}

    /// The memory for this transaction's writes, on which COPY's parsers may draw too.
    public MemoryBudget memory() {
        return new MemoryBudget(0);
    }

    public void append(TableDefinition table, Batch rows) {}

    public void commit() {}

    public void cancel(SqlError reason) {}

    @Override
    public void close() {}
}
