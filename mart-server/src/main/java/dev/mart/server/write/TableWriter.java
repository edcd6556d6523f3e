package dev.mart.server.write;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import dev.mart.server.catalog.Change;
import dev.mart.server.leader.Term;
import dev.mart.server.leader.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// All that one transaction writes to one table. Its rows make one part, unless the transaction reads the table in
/// between: the rows so far must then be stored. Each statement that deletes rows makes a part of bitmaps.
public final class TableWriter implements AutoCloseable {
    /// How long a cluster that is just starting may take to get its first worker.
    private static final Duration FIRST_WORKER_TIMEOUT = Duration.ofSeconds(3);

    /// What a transaction's writers share. Each part that they store is handed to `owner`, which must close it.
    record Resources(
            Term term,
            KeyIndexes indexes,
            MemoryBudget memory,
            Cancellation cancellation,
            Consumer<WrittenPart> owner) {}

    private final Resources resources;
    private final Term term;
    private final Table base;
    private final TableDefinition table;
    private final List<WrittenPart> stored;
    private final Change.LimitDimension limit;
    private @Nullable KeyCheck keys;
    private @Nullable PartWriter open;

    /// If the table has a primary key, the transaction must hold the lock that keeps `base` as it is.
    ///
    /// @param stored what the transaction wrote to the table before
    TableWriter(Resources resources, Table base, List<WrittenPart> stored) {
        this.resources = resources;
        this.base = base;
        this.stored = new ArrayList<>(stored);
        term = resources.term();
        table = base.definition();
        limit = new Change.LimitDimension(table, term.dimensionBytes());
    }

    public TableDefinition table() {
        return table;
    }

    /// Many threads may append at once.
    public void append(Batch rows) {
        Constraints.checkNotNull(table, rows);
        if (!table.primaryKey().isEmpty()) {
            keys().add(rows.project(table.primaryKey()));
        }
        appendChecked(rows);
    }

    /// Begins a statement that reads `committed` with [#withOwnRows], and changes some of those rows.
    public RowEditor edit(Table committed, boolean changesKeys) {
        return new RowEditor(
                this,
                withOwnRows(committed),
                changesKeys && !table.primaryKey().isEmpty() ? keys() : null,
                resources.memory());
    }

    /// Makes the checks that need all of a statement's rows.
    public void finishStatement() {
        if (keys != null) {
            keys.finishStatement(() -> withOwnRows(base));
        }
    }

    /// The table with all that was written so far.
    public Table withOwnRows(Table committed) {
        return committed.withParts(
                Stream.concat(committed.parts().stream(), store().stream().map(WrittenPart::part))
                        .toList());
    }

    void appendChecked(Batch rows) {
        PartWriter part = openPart();
        part.append(rows);
        if (table.dimension()) {
            // A load that cannot fit by itself need not run to its commit.
            limit.check(part.bytes());
        }
    }

    synchronized void delete(DeletedRows rows) {
        stored.add(owned(rows.write(term, table.dimension())));
        mergeStored();
    }

    /// Stores the rows that are still in memory, and returns all the parts so far.
    synchronized List<WrittenPart> store() {
        if (open != null) {
            stored.add(owned(open.finish(resources.cancellation())));
            open.close();
            open = null;
            mergeStored();
        }
        return List.copyOf(stored);
    }

    void committed() {
        if (keys != null) {
            keys.committed();
        }
    }

    private synchronized KeyCheck keys() {
        if (keys == null) {
            Table current = withOwnRows(base);
            keys = new KeyCheck(
                    term,
                    current,
                    !stored.isEmpty(),
                    resources.indexes(),
                    resources.memory(),
                    resources.cancellation());
        }
        return keys;
    }

    private synchronized PartWriter openPart() {
        if (open == null) {
            if (!table.dimension()) {
                Waiting.until(() -> term.state().requiredCopies() > 0, FIRST_WORKER_TIMEOUT);
            }
            open = new PartWriter(term, table, resources.memory());
        }
        return open;
    }

    /// Keeps a transaction that writes and reads in turn from making more parts than one commit can hold.
    private void mergeStored() {
        Table own = new Table(table, Lists.transform(stored, WrittenPart::part));
        List<Part> inputs = Merging.chooseSmall(own);
        if (!inputs.isEmpty()) {
            WrittenPart merged = owned(
                    new Merging(term, resources.memory(), resources.cancellation()).merge(own, inputs, _ -> true));
            stored.add(own.parts().indexOf(inputs.getFirst()), merged);
            stored.removeIf(written -> inputs.contains(written.part()));
        }
    }

    private WrittenPart owned(WrittenPart part) {
        resources.owner().accept(part);
        return part;
    }

    @Override
    public synchronized void close() {
        try (PartWriter _ = open) {
            if (keys != null) {
                keys.close();
            }
        }
    }
}
