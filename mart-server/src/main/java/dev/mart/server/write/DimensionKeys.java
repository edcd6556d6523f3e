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

/// Checks each new key at once, against an index of all the table's keys.
final class DimensionKeys implements KeyCheck {
    private final TableDefinition table;
    private final KeyIndexes indexes;
    private final MemoryBudget memory;
    private final KeyTable index;
    /// False while a failed insert may have left the index in pieces.
    private boolean sound = true;

    DimensionKeys(Term term, Table committed, KeyIndexes indexes, MemoryBudget memory, Cancellation cancellation) {
        table = committed.definition();
        this.indexes = indexes;
        this.memory = memory.child();
        index = indexes.take(committed).orElseGet(() -> KeyTable.ofTypes(table.types(table.primaryKey())));
        if (index.size() < committed.rows()) {
            TableReader.run(term, committed, TableReader.scan(table, table.primaryKey()), cancellation, this::check);
        }
    }

    @Override
    public synchronized void check(Batch keys) {
        int before = index.size();
        sound = false;
        int[] ids = index.insert(keys);
        sound = true;
        BitSet seen = new BitSet();
        for (int row = 0; row < keys.size(); row++) {
            if (ids[row] < before || seen.get(ids[row] - before)) {
                throw Constraints.duplicateKey(table, keys.row(row));
            }
            seen.set(ids[row] - before);
        }
        memory.resize(index.retainedBytes());
    }

    @Override
    public void finishStatement(Supplier<Table> table) {}

    @Override
    public synchronized void close() {
        memory.close();
        if (sound) {
            indexes.put(table.id(), index);
        }
    }
}
