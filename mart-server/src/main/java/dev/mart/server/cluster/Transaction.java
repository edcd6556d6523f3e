package dev.mart.server.cluster;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Relation;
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
import dev.mart.server.leader.Retention;
import dev.mart.server.leader.Term;
import dev.mart.server.scheduler.Execution;
import dev.mart.server.scheduler.Query;
import dev.mart.server.scheduler.QueryProfile;
import dev.mart.server.write.KeyIndexes;
import dev.mart.server.write.TableLocks;
import dev.mart.server.write.TableWriter;
import dev.mart.server.write.WrittenPart;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/// A list of changes that commit together, or not at all. Nobody else sees any of them before the commit, and closing
/// without one rolls them back. After a change has failed, all that may follow is [#close].
///
/// One thread uses it at a time, except that many may [#append] at once and any may [#cancel].
public final class Transaction implements AutoCloseable {
    private final Term term;
    private final KeyIndexes keyIndexes;
    private final MemoryBudget memory;
    private final Cancellation cancellation = new Cancellation();
    private final Set<Execution> running = ConcurrentHashMap.newKeySet();
    private final TableLocks.Holder locks;
    private final List<Change> definitions = new ArrayList<>();
    private final Map<UUID, TableWriter> writers = new LinkedHashMap<>();
    private final List<TableWriter> writersOfDroppedTables = new ArrayList<>();
    /// A committed catalog, and what `definitions` make of it.
    private Catalog base;
    private Catalog changed;
    private boolean ended;
    private volatile boolean lostRows;

    Transaction(Term term, TableLocks locks, KeyIndexes keyIndexes) {
        this.term = term;
        this.keyIndexes = keyIndexes;
        this.locks = locks.newHolder(cancellation);
        memory = term.memory().child();
        base = term.state().catalog();
        changed = base;
    }

    /// The newest committed version, with this transaction's changes.
    public synchronized Snapshot snapshot() {
        requireActive();
        Retention.Pin pin = term.retention().pin();
        try {
            return new Snapshot(pin, changed(pin.state().catalog()));
        } catch (RuntimeException e) {
            pin.close();
            throw e;
        }
    }

    /// Readies a query that reads the snapshot and all that this transaction has appended so far, but nothing that it
    /// appends later. The snapshot must stay open while it runs.
    public synchronized Execution prepare(Snapshot snapshot, Query query) {
        requireActive();
        Catalog catalog = snapshot.catalog();
        for (TableWriter writer : writers.values()) {
            if (scans(query.plan(), writer.table().id())) {
                catalog = catalog.with(writer.withOwnRows(snapshot.committed()));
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
        TableWriter writer = writers.get(table.id());
        if (writer != null) {
            writer.finishStatement();
        }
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
            if (definitions.isEmpty() && writers.isEmpty()) {
                return;
            }
            requireActive();
            List<Change> changes = new ArrayList<>(definitions);
            List<WrittenPart> parts = new ArrayList<>();
            for (TableWriter writer : writers.values()) {
                for (WrittenPart written : writer.prepareCommit()) {
                    parts.add(written);
                    changes.add(new Change.AddPart(writer.table(), written.part()));
                }
            }
            cancellation.check();
            WrittenPart.commit(term, parts, changes);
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
        if (committed.version() != base.version()) {
            changed = Change.applyAll(definitions, committed);
            base = committed;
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
        for (Relation relation : dropped) {
            Optional.ofNullable(writers.remove(relation.id())).ifPresent(writersOfDroppedTables::add);
        }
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
                .forEach(relation -> locks.lock(relation.id(), relation.qualifiedName()));
    }

    private synchronized TableWriter writerOf(TableDefinition table) {
        requireActive();
        TableWriter writer = writers.get(table.id());
        if (writer == null) {
            if (!table.primaryKey().isEmpty()) {
                locks.lock(table.id(), table.qualifiedName());
            }
            var _ = Change.partsOf(newest(), table);
            writer = new TableWriter(term, table, keyIndexes, memory, cancellation);
            writers.put(table.id(), writer);
        }
        return writer;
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
                Iterables.concat(writers.values(), writersOfDroppedTables).forEach(TableWriter::close);
            }
        }
    }
}
