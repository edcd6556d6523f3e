package dev.mart.server.write;

import static com.google.common.base.Preconditions.checkState;

import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import dev.mart.server.leader.Term;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Enforces a primary key for a transaction that holds the table's lock. Each new key is checked against an index of
/// all the table's keys, until a fact table outgrows that: [StoredKeys] then checks each statement's, unless
/// they are above the [KeyCeiling].
final class KeyCheck implements AutoCloseable {
    private static final int MAX_INDEXED_FACT_ROWS = 1 << 20;

    private final TableDefinition table;
    private final KeyIndexes indexes;
    private final MemoryBudget memory;
    private final StoredKeys unchecked;
    private final KeyCeiling ceiling;
    private @Nullable KeyCounts index;

    /// Whether the index may differ from the committed keys.
    private boolean uncommitted;

    /// `current` has the transaction's own changes so far, of which there are some if `changed`.
    KeyCheck(
            Term term,
            Table current,
            boolean changed,
            KeyIndexes indexes,
            MemoryBudget memory,
            Cancellation cancellation) {
        table = current.definition();
        this.indexes = indexes;
        this.memory = memory.child();
        unchecked = new StoredKeys(term, cancellation);
        ceiling = new KeyCeiling(current);
        index = indexes.take(table).orElse(null);
        long rows = current.rows();
        checkState(index == null || index.rows() == rows, "the index of %s is out of step with its rows", table.name());
        if (index == null && (table.dimension() || rows < MAX_INDEXED_FACT_ROWS)) {
            index = new KeyCounts(table.types(table.primaryKey()));
            if (rows > 0) {
                TableReader.run(
                        term,
                        current,
                        TableReader.scan(table, table.primaryKey()),
                        cancellation,
                        keys -> update(known -> known.add(keys)));
            }
        }
        uncommitted = changed;
    }

    /// Sees the key columns of rows that are about to be appended. Many threads may call it at once.
    synchronized void add(Batch keys) {
        raiseCeiling(keys);
        if (index == null) {
            return;
        }
        KeyCounts known = index;
        index = null; // An insert that fails may leave it in pieces.
        int taken = known.addNew(keys);
        uncommitted |= taken != 0;
        keep(known);
        if (taken >= 0) {
            throw Constraints.duplicateKey(table, keys.row(taken)).causedBy(new RefusedRow(taken));
        }
    }

    /// As [#add], for a statement that may yet delete the rows that have these keys now.
    synchronized void addForLater(Batch keys) {
        raiseCeiling(keys);
        update(known -> known.add(keys));
    }

    synchronized void remove(Batch keys) {
        update(known -> known.remove(keys));
    }

    /// Follows a statement's last rows. `written` stores them, and gives the table with all that was written to it.
    synchronized void finishStatement(Supplier<Table> written) {
        Batch repeated = index == null ? null : index.takeRepeated();
        if (repeated != null && repeated.size() > 0) {
            throw Constraints.duplicateKey(table, repeated.row(0));
        }
        unchecked.check(written);
    }

    synchronized void committed() {
        uncommitted = false;
    }

    private void raiseCeiling(Batch keys) {
        if (!ceiling.raise(keys) && index == null) {
            unchecked.add(keys);
        }
    }

    private synchronized void update(Consumer<KeyCounts> change) {
        KeyCounts known = index;
        if (known != null) {
            index = null;
            uncommitted = true;
            change.accept(known);
            keep(known);
        }
    }

    /// Goes on with the index if there is room for it.
    private void keep(KeyCounts known) {
        if (table.dimension()) {
            memory.resize(known.retainedBytes());
        }
        if (table.dimension() || (known.size() < MAX_INDEXED_FACT_ROWS && memory.tryResize(known.retainedBytes()))) {
            index = known;
            return;
        }
        memory.resize(0);
        Batch repeated = known.takeRepeated();
        if (repeated.size() > 0) {
            unchecked.add(repeated);
        }
    }

    @Override
    public synchronized void close() {
        memory.close();
        if (index != null && !uncommitted) {
            indexes.put(table, index);
        }
    }
}
