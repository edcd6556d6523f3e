package dev.mart.server.write;

import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.key.KeyTable;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import dev.mart.server.leader.Term;
import java.util.BitSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Enforces a primary key for a transaction that holds the table's lock. Each new key is checked at once against an
/// index of all the table's keys, until a fact table outgrows that: [StoredKeys] then checks each statement's.
final class KeyCheck implements AutoCloseable {
    private static final int MAX_INDEXED_FACT_ROWS = 1 << 20;

    private final TableDefinition table;
    private final KeyIndexes indexes;
    private final MemoryBudget memory;
    private final StoredKeys unchecked;
    private @Nullable KeyTable index;

    KeyCheck(Term term, Table committed, KeyIndexes indexes, MemoryBudget memory, Cancellation cancellation) {
        table = committed.definition();
        this.indexes = indexes;
        this.memory = memory.child();
        unchecked = new StoredKeys(term, cancellation);
        if (table.dimension() || committed.rows() < MAX_INDEXED_FACT_ROWS) {
            index = indexes.take(committed).orElseGet(() -> KeyTable.ofTypes(table.types(table.primaryKey())));
            if (index.size() < committed.rows()) {
                TableReader.run(
                        term, committed, TableReader.scan(table, table.primaryKey()), cancellation, this::addToIndex);
            }
        }
    }

    /// Sees the key columns of rows that are about to be written. Many threads may call it at once.
    synchronized void check(Batch keys) {
        if (index == null) {
            unchecked.add(keys);
        } else {
            addToIndex(keys);
        }
    }

    /// Follows a statement's last rows. `written` stores them, and gives the table with all that was written to it.
    synchronized void finishStatement(Supplier<Table> written) {
        unchecked.check(written);
    }

    private synchronized void addToIndex(Batch keys) {
        KeyTable known = index;
        if (known == null) {
            return;
        }
        int before = known.size();
        index = null; // An insert that fails may leave it in pieces.
        int[] ids = known.insert(keys);
        if (table.dimension()) {
            memory.resize(known.retainedBytes());
        }
        if (table.dimension() || (known.size() < MAX_INDEXED_FACT_ROWS && memory.tryResize(known.retainedBytes()))) {
            index = known;
        } else {
            memory.resize(0);
        }
        BitSet seen = new BitSet();
        for (int row = 0; row < keys.size(); row++) {
            if (ids[row] < before || seen.get(ids[row] - before)) {
                throw Constraints.duplicateKey(table, keys.row(row)).causedBy(new RefusedRow(row));
            }
            seen.set(ids[row] - before);
        }
    }

    @Override
    public synchronized void close() {
        memory.close();
        if (index != null) {
            indexes.put(table.id(), index);
        }
    }
}
