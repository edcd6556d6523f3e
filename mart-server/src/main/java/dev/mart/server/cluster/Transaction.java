package dev.mart.server.cluster;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.AccessChange;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import dev.mart.server.catalog.Change;
import dev.mart.server.catalog.Marks;
import dev.mart.server.leader.Retention;
import dev.mart.server.leader.Term;
import dev.mart.server.scheduler.Execution;
import dev.mart.server.scheduler.Query;
import dev.mart.server.scheduler.QueryProfile;
import dev.mart.server.write.Compactor;
import dev.mart.server.write.KeyIndexes;
import dev.mart.server.write.RowEditor;
import dev.mart.server.write.TableLocks;
import dev.mart.server.write.TableWriter;
import dev.mart.server.write.Writes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A list of changes that commit together, or not at all. Nobody else sees any of them before the commit, and closing
/// without one rolls them back. After a change has failed, all that may follow is [#rollBackTo] or [#close].
///
/// One thread uses it at a time, except that many may [#append] at once and any may [#cancel].
public final class Transaction implements AutoCloseable {
    /// A moment to roll back to.
    public record Savepoint(int definitions, int locks, Writes.Saved writes) {}

    private final Term term;
    private final Compactor compactor;
    private final MemoryBudget memory;
    private final Set<Execution> running = ConcurrentHashMap.newKeySet();
    private final TableLocks.Holder locks;
    private final List<Change> definitions = new ArrayList<>();
    private final Writes writes;

    /// The version of a committed catalog, and what `definitions` make of it.
    private long baseVersion = -1;

    private Catalog changed = Catalog.EMPTY;
    private boolean ended;
    private volatile Cancellation cancellation = new Cancellation();
    private volatile boolean lostRows;

    Transaction(Term term, TableLocks locks, KeyIndexes keyIndexes, Compactor compactor) {
        this.term = term;
        this.compactor = compactor;
        this.locks = locks.newHolder();
        memory = term.memory().child();
        writes = new Writes(term, keyIndexes, memory);
    }

    /// The newest committed version, with this transaction's changes.
    public synchronized Snapshot snapshot() {
        requireActive();
        term.store().requireConnection();
        Retention.Pin pin = term.retention().pin();
        try {
            return new Snapshot(pin, changed(pin.state().catalog()));
        } catch (RuntimeException e) {
            pin.close();
            throw e;
        }
    }

    public synchronized boolean hasWrittenRows() {
        return !writes.isEmpty();
    }

    /// Readies a query that reads the snapshot and all that this transaction has written so far, but nothing that it
    /// writes later. The snapshot must stay open while it runs.
    public synchronized Execution prepare(Snapshot snapshot, Query query) {
        requireActive();
        Catalog catalog = snapshot.catalog();
        for (UUID id : writes.tables()) {
            if (scans(query.plan(), id)) {
                Table table = catalog.table(id).orElseThrow();
                catalog = catalog.with(writerOf(table.definition()).withOwnRows(table));
            }
        }
        return term.scheduler().prepare(catalog, query);
    }

    /// Runs a query to its end, or until [#cancel]. See [#prepare].
    @CanIgnoreReturnValue
    public QueryProfile query(Snapshot snapshot, Query query, Sink sink) {
        Execution execution = prepare(snapshot, query);
        running.add(execution);
        try {
            cancellation.check();
            return execution.run(sink);
        } finally {
            running.remove(execution);
        }
    }

    public void createSchema(String name) {
        define(new Change.CreateSchema(name));
    }

    public void changeAccess(List<AccessChange> changes) {
        changes.forEach(change -> define(new Change.OfAccess(change)));
    }

    public void createTable(TableDefinition table) {
        define(new Change.CreateTable(table));
    }

    /// With `replace`, a view of the same name keeps its id and takes the new definition.
    public void createView(View view, boolean replace) {
        define(new Change.CreateView(view, replace));
    }

    /// Returns the further views that `cascade` dropped.
    @CanIgnoreReturnValue
    public synchronized List<Relation> drop(List<? extends Relation> relations, boolean cascade) {
        List<Relation> locked = lockByName(relations);
        Set<UUID> named = locked.stream().map(Relation::id).collect(Collectors.toSet());
        return dropping(new Change.Drop(locked, cascade)).stream()
                .filter(relation -> !named.contains(relation.id()))
                .toList();
    }

    /// Returns the tables and views that `cascade` dropped.
    @CanIgnoreReturnValue
    public synchronized List<Relation> dropSchemas(List<String> names, boolean cascade) {
        if (cascade) {
            lock(newest().tables().stream()
                    .filter(table -> names.contains(table.qualifiedName().schema()))
                    .toList());
        }
        return dropping(new Change.DropSchemas(List.copyOf(names), cascade));
    }

    /// Returns false if the transaction had the lock already. Otherwise a snapshot from before may be out of date.
    @CanIgnoreReturnValue
    public synchronized boolean lock(TableDefinition table, TableLocks.Mode mode) {
        requireActive();
        if (locks.holds(table.id(), mode)) {
            return false;
        }
        if (!locks.holds(table.id(), TableLocks.Mode.APPEND)) {
            compactor.awaitRoom(table.id(), cancellation);
        }
        locks.lock(table.id(), table.qualifiedName(), mode, cancellation);
        return true;
    }

    /// Removes all of the table's rows and marks.
    public synchronized void truncate(TableDefinition table) {
        lock(table, TableLocks.Mode.ALTER);
        define(new Change.Truncate(table, UUID.randomUUID()));
        writes.discard(table.id());
    }

    /// Redefines a table whose rows stay as they are stored; or else, if `after` has other storage, leaves it empty for
    /// the caller to fill. Returns the views that `cascade` dropped.
    public synchronized List<Relation> alter(TableDefinition before, TableDefinition after, boolean cascade) {
        lock(before, TableLocks.Mode.ALTER);
        if (after.storage().id().equals(before.storage().id())) {
            writes.suspend(before.id());
        } else {
            writes.discard(before.id());
        }
        List<Relation> dropped = dropping(new Change.Alter(before, after, cascade));
        if (after.dimension()
                && !before.storage()
                        .fills()
                        .keySet()
                        .containsAll(after.storage().fills().keySet())) {
            // An added column takes no disk, but it does take memory.
            define(new Change.LimitDimension(after, term.dimensionBytes()));
        }
        return dropped;
    }

    public synchronized void rename(Relation relation, String name) {
        locks.lock(relation.id(), relation.qualifiedName(), TableLocks.Mode.ALTER, cancellation);
        writes.suspend(relation.id());
        define(new Change.Rename(relation.id(), name));
    }

    /// Records with the commit that a load went into the table. Returns false if one with this label has already: the
    /// caller must then skip it. Of two that race, the second waits here for the first to end.
    public synchronized boolean claimLabel(TableDefinition table, String label) {
        String key = Marks.ofLabel(label);
        lock(table, TableLocks.Mode.toAppend(table));
        UUID lock = UUID.nameUUIDFromBytes((table.id() + key).getBytes(UTF_8));
        locks.lock(lock, table.qualifiedName(), TableLocks.Mode.CHANGE, cancellation);
        if (Change.current(newest(), table).marks().containsKey(key)) {
            return false;
        }
        define(new Change.SetMark(table, key, null, Long.toString(System.currentTimeMillis())));
        return true;
    }

    /// Sets one of [Table#marks] with the commit. Both this and the commit fail with 40001 unless the mark has the
    /// value `expected`. Null stands for no value.
    public synchronized void setMark(
            TableDefinition table, String key, @Nullable String expected, @Nullable String value) {
        lock(table, TableLocks.Mode.APPEND);
        define(new Change.SetMark(table, key, expected, value));
    }

    /// Begins a statement that changes rows by the ids that its query reads from `snapshot`, which must have been taken
    /// with the table locked for that. Unless `changesKeys`, each row that it inserts has the key of one that it
    /// deletes.
    public synchronized RowEditor edit(Snapshot snapshot, TableDefinition table, boolean changesKeys) {
        checkState(locks.holds(table.id(), TableLocks.Mode.CHANGE), "%s is not locked", table.name());
        return writerOf(table).edit(Change.current(snapshot.catalog(), table), changesKeys);
    }

    /// Stores the rows that are still in memory, so that those that follow can be told from them.
    public synchronized Savepoint savepoint() {
        requireActive();
        return new Savepoint(definitions.size(), locks.count(), writes.save());
    }

    /// Undoes all that followed the savepoint, including a failure or a cancellation, and releases the locks taken
    /// since.
    public synchronized void rollBackTo(Savepoint savepoint) {
        writes.restore(savepoint.writes());
        definitions.subList(savepoint.definitions(), definitions.size()).clear();
        baseVersion = -1;
        locks.keep(savepoint.locks());
        cancellation = new Cancellation();
        lostRows = false;
    }

    /// Adds rows that have all of the table's columns. They are checked, buffered and in time sent to the workers.
    public void append(TableDefinition table, Batch rows) {
        cancellation.check();
        try {
            if (rows.size() > 0) {
                writerOf(table).append(rows);
            }
        } catch (RuntimeException | Error e) {
            lostRows = true;
            throw e;
        }
    }

    /// Follows a statement's last append: it makes the checks that need all of its rows.
    public synchronized void finishAppend(TableDefinition table) {
        writes.find(table.id()).ifPresent(TableWriter::finishStatement);
    }

    public synchronized boolean hasWritten(UUID table) {
        return writes.tables().contains(table);
    }

    /// The memory for this transaction's writes, on which COPY's parsers may draw too.
    public MemoryBudget memory() {
        return memory;
    }

    /// Returns once the changes are durable and every later snapshot has them. If it fails, none was made; only with
    /// 08007 is it unknown whether all or none were. Either way the transaction has ended.
    public synchronized void commit() {
        try {
            checkState(!lostRows, "a transaction cannot commit after an append has failed");
            if (definitions.isEmpty() && writes.isEmpty()) {
                return;
            }
            requireActive();
            writes.commit(definitions, newest(), cancellation);
        } finally {
            close();
        }
    }

    /// Makes the queries, writes and waits for locks that are in progress, and all later ones, fail with `reason`.
    public void cancel(SqlError reason) {
        cancellation.cancel(reason);
        running.forEach(execution -> execution.cancel(reason));
    }

    private void requireActive() {
        checkState(!ended, "the transaction has ended");
        term.store().requireLeading();
    }

    private Catalog newest() {
        return changed(term.state().catalog());
    }

    private Catalog changed(Catalog committed) {
        if (committed.version() != baseVersion) {
            changed = Change.applyAll(definitions, committed);
            baseVersion = committed.version();
        }
        return changed;
    }

    /// Returns the catalog that the change was made to.
    @CanIgnoreReturnValue
    private synchronized Catalog define(Change change) {
        requireActive();
        Catalog before = newest();
        changed = change.applyTo(before);
        definitions.add(change);
        return before;
    }

    /// Makes the change, and returns what it dropped.
    private List<Relation> dropping(Change change) {
        Catalog before = define(change);
        List<Relation> dropped = before.relations().stream()
                .filter(relation -> changed.relation(relation.id()).isEmpty())
                .toList();
        dropped.forEach(relation -> writes.discard(relation.id()));
        return dropped;
    }

    /// Returns what has the names once it is locked: the transactions waited for may have dropped or replaced some.
    private List<Relation> lockByName(List<? extends Relation> relations) {
        lock(relations);
        Catalog catalog = newest();
        List<Relation> named = relations.stream()
                .flatMap(old ->
                        catalog
                                .relation(old.qualifiedName())
                                .filter(now -> now.kind().equals(old.kind()))
                                .stream())
                .toList();
        boolean same = Lists.transform(named, Relation::id).equals(Lists.transform(relations, Relation::id));
        return same ? named : lockByName(named);
    }

    private void lock(List<? extends Relation> relations) {
        relations.stream()
                .sorted(Comparator.comparing(Relation::id))
                .forEach(relation ->
                        locks.lock(relation.id(), relation.qualifiedName(), TableLocks.Mode.CHANGE, cancellation));
    }

    private synchronized TableWriter writerOf(TableDefinition table) {
        requireActive();
        Optional<TableWriter> writer =
                writes.find(table.id()).filter(found -> found.table().storesAs(table));
        if (writer.isPresent()) {
            return writer.get();
        }
        lock(table, TableLocks.Mode.toAppend(table));
        return writes.writer(Change.current(newest(), table), cancellation);
    }

    private static boolean scans(PlanNode plan, UUID table) {
        return (plan instanceof Scan scan && scan.table().equals(table))
                || plan.inputs().stream().anyMatch(input -> scans(input, table));
    }

    @Override
    public synchronized void close() {
        if (!ended) {
            ended = true;
            try (locks;
                    memory) {
                writes.close();
            }
        }
    }
}
