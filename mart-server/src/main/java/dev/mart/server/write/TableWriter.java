package dev.mart.server.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.leader.Retention;
import dev.mart.server.leader.Term;
import dev.mart.server.leader.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// All that one transaction writes to one table. Its rows make one part, unless the transaction reads the table in
/// between: the rows so far must then be stored.
public final class TableWriter implements AutoCloseable {
    /// How long a cluster that is just starting may take to get its first worker.
    private static final Duration FIRST_WORKER_TIMEOUT = Duration.ofSeconds(3);

    private final Term term;
    private final TableDefinition table;
    private final MemoryBudget memory;
    private final Cancellation cancellation;
    /// With a primary key, the version whose keys the new ones are checked against.
    private final Retention.@Nullable Pin pin;
    private final @Nullable KeyCheck keys;
    private final List<WrittenPart> stored = new ArrayList<>();
    /// Parts that were merged into others, and which an open cursor may still be reading.
    private final List<WrittenPart> superseded = new ArrayList<>();
    private @Nullable PartWriter open;

    /// If the table has a primary key, the transaction must hold its lock.
    public TableWriter(
            Term term, TableDefinition table, KeyIndexes indexes, MemoryBudget memory, Cancellation cancellation) {
        this.term = term;
        this.table = table;
        this.memory = memory;
        this.cancellation = cancellation;
        if (!table.dimension()) {
            Waiting.until(() -> term.state().requiredCopies() > 0, FIRST_WORKER_TIMEOUT);
        }
        pin = table.primaryKey().isEmpty() ? null : term.retention().pin();
        try {
            keys = pin == null
                    ? null
                    : new KeyCheck(term, new Table(table, committedParts(pin.state())), indexes, memory, cancellation);
        } catch (RuntimeException e) {
            requireNonNull(pin).close();
            throw e;
        }
    }

    /// Many threads may append at once.
    public void append(Batch rows) {
        Constraints.checkNotNull(table, rows);
        if (keys != null) {
            keys.check(rows.project(table.primaryKey()));
        }
        openPart().append(rows);
    }

    /// Makes the checks that need all of a statement's rows.
    public void finishStatement() {
        if (keys != null) {
            keys.finishStatement(() -> withOwnRows(requireNonNull(pin).state()));
        }
    }

    /// The table as of `state`, with all the rows appended so far.
    public Table withOwnRows(ClusterState state) {
        return new Table(
                table,
                Stream.concat(committedParts(state).stream(), store().stream().map(WrittenPart::part))
                        .toList());
    }

    /// Stores what is left and returns the parts to commit, once the table has room for them.
    public List<WrittenPart> prepareCommit() {
        finishStatement();
        List<WrittenPart> parts = store();
        Compactor.awaitRoom(term, table.id(), cancellation);
        return parts;
    }

    public TableDefinition table() {
        return table;
    }

    private List<Part> committedParts(ClusterState state) {
        return state.catalog().table(table.id()).map(Table::parts).orElse(List.of());
    }

    private synchronized PartWriter openPart() {
        if (open == null) {
            open = new PartWriter(term, table, memory);
        }
        return open;
    }

    private synchronized List<WrittenPart> store() {
        if (open != null) {
            stored.add(open.finish(cancellation));
            open.close();
            open = null;
            mergeStored();
        }
        return List.copyOf(stored);
    }

    /// Keeps a transaction that writes and reads in turn from making more parts than one commit can hold.
    private void mergeStored() {
        List<Part> inputs = Merging.choose(Lists.transform(stored, WrittenPart::part));
        if (!inputs.isEmpty()) {
            List<WrittenPart> replaced = stored.stream()
                    .filter(written -> inputs.contains(written.part()))
                    .toList();
            stored.add(stored.indexOf(replaced.getFirst()), Merging.merge(term, table, inputs, memory, cancellation));
            stored.removeAll(replaced);
            superseded.addAll(replaced);
        }
    }

    @Override
    public synchronized void close() {
        try (pin;
                keys;
                PartWriter _ = open) {
            Iterables.concat(stored, superseded).forEach(WrittenPart::close);
        }
    }
}
