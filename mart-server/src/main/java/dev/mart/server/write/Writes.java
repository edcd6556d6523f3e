package dev.mart.server.write;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Table;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.server.catalog.Change;
import dev.mart.server.leader.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/// One transaction's writers, and every part that they have stored. A part that was merged or rolled back is kept to
/// the end too, for the sake of cursors and savepoints.
public final class Writes implements AutoCloseable {
    /// The parts that each table had been given at one moment.
    public record Saved(Map<UUID, List<WrittenPart>> parts) {}

    private final Term term;
    private final KeyIndexes indexes;
    private final MemoryBudget memory;
    private final Map<UUID, TableWriter> writers = new LinkedHashMap<>();

    /// The parts of the tables that have no writer at present.
    private final Map<UUID, List<WrittenPart>> resting = new LinkedHashMap<>();

    private final Map<UUID, WrittenPart> owned = new ConcurrentHashMap<>();

    public Writes(Term term, KeyIndexes indexes, MemoryBudget memory) {
        this.term = term;
        this.indexes = indexes;
        this.memory = memory;
    }

    public boolean isEmpty() {
        return writers.isEmpty() && resting.isEmpty();
    }

    /// The tables that have been written.
    public Set<UUID> tables() {
        return ImmutableSet.copyOf(Sets.union(writers.keySet(), resting.keySet()));
    }

    public Optional<TableWriter> find(UUID table) {
        return Optional.ofNullable(writers.get(table));
    }

    /// The table's writer. A new one carries on from the parts of any before it.
    public TableWriter writer(Table table, Cancellation cancellation) {
        return writers.computeIfAbsent(
                table.id(),
                id -> new TableWriter(
                        new TableWriter.Resources(
                                term,
                                indexes,
                                memory,
                                cancellation,
                                written -> owned.put(written.part().id(), written)),
                        table,
                        requireNonNullElse(resting.remove(id), List.of())));
    }

    /// Stores what the table's writer holds and ends it, because the table's definition is about to change.
    public void suspend(UUID table) {
        try (TableWriter writer = writers.remove(table)) {
            if (writer != null) {
                resting.put(table, writer.store());
            }
        }
    }

    /// Forgets all that was written to the table.
    public void discard(UUID table) {
        resting.remove(table);
        Optional.ofNullable(writers.remove(table)).ifPresent(TableWriter::close);
    }

    public Saved save() {
        Map<UUID, List<WrittenPart>> parts = new LinkedHashMap<>(resting);
        writers.forEach((table, writer) -> parts.put(table, writer.store()));
        return new Saved(parts);
    }

    public void restore(Saved saved) {
        tables().forEach(this::discard);
        resting.putAll(saved.parts());
    }

    /// Commits the parts after `before`. `catalog` is what those changes make of the newest version.
    public void commit(List<Change> before, Catalog catalog, Cancellation cancellation) {
        List<Change> changes = new ArrayList<>(before);
        List<WrittenPart> parts = new ArrayList<>();
        for (UUID id : tables()) {
            TableWriter writer = find(id).orElseGet(() -> writer(
                    catalog.table(id).orElseThrow(() -> Change.concurrentDrop("a table that was written")),
                    cancellation));
            writer.finishStatement();
            Set<UUID> targets = new HashSet<>();
            for (WrittenPart written : writer.store()) {
                parts.add(written);
                changes.add(new Change.AddPart(writer.table(), written.part()));
                written.part().deletions().forEach(deletion -> targets.add(deletion.part()));
            }
            if (!targets.isEmpty()) {
                changes.add(
                        new Change.SettleDeletes(writer.table(), Set.copyOf(Sets.difference(targets, owned.keySet()))));
            }
            // A dimension that is too large already can still lose rows.
            if (writer.table().dimension()
                    && !writer.store().stream()
                            .allMatch(written -> written.part().holdsBitmaps())) {
                changes.add(new Change.LimitDimension(writer.table(), term.dimensionBytes()));
            }
        }
        cancellation.check();
        WrittenPart.commit(term, parts, changes);
        writers.values().forEach(TableWriter::committed);
    }

    @Override
    public void close() {
        try {
            tables().forEach(this::discard);
        } finally {
            owned.values().forEach(WrittenPart::close);
        }
    }
}
