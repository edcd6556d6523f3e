package dev.mart.server.write;

import dev.mart.common.catalog.Table;
import dev.mart.engine.vector.Batch;
import java.util.function.Supplier;

/// Enforces a primary key for a transaction that holds the table's lock.
sealed interface KeyCheck extends AutoCloseable permits DimensionKeys, FactKeys {
    /// Sees the key columns of rows that are about to be written. Many threads may call it at once.
    void check(Batch keys);

    /// Follows a statement's last rows. `table` stores them, and gives the table with all that was written to it.
    void finishStatement(Supplier<Table> table);

    @Override
    void close();
}
