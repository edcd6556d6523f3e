package dev.mart.server.write;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Table;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import dev.mart.server.catalog.Change;
import dev.mart.server.leader.Retention;
import dev.mart.server.leader.Term;
import dev.mart.server.leader.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/// Merges the small parts that many small commits leave, and rewrites those that have lost many rows, in the
/// background. It commits under the table's lock, so that rows stay in their places for a transaction that deletes.
public final class Compactor {
    /// From this many parts on, a table's writers wait for its compaction.
    private static final int CROWDED_PARTS = 256;

    private static final Duration MAX_WRITER_DELAY = Duration.ofSeconds(10);
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(2);

    /// How long a table must go unchanged to count as being at rest.
    private static final Duration REST = Duration.ofSeconds(3);

    /// The parts that a table has had since `nanos`.
    private record Seen(List<Part> parts, long nanos) {}

    private final Term term;
    private final TableLocks locks;
    private final Cancellation cancellation;
    private final Merging merging;

    /// The tables whose locks it last waited for in vain.
    private final Set<UUID> blocked = ConcurrentHashMap.newKeySet();

    /// The fact tables that have taken a stream of small commits since they were last at rest.
    private final Map<UUID, Seen> busy = new HashMap<>();

    public Compactor(Term term, TableLocks locks, Cancellation cancellation) {
        this.term = term;
        this.locks = locks;
        this.cancellation = cancellation;
        merging = new Merging(term, term.memory(), cancellation);
    }

    /// Compacts each table that needs it a little. One that fails does not hold up the others.
    public void compact() {
        List<Table> tables = term.state().catalog().tables();
        Set<UUID> ids = Set.copyOf(Lists.transform(tables, Table::id));
        blocked.retainAll(ids);
        busy.keySet().retainAll(ids);
        SqlError failure = null;
        for (Table table : tables) {
            try {
                // Once for its rows and once for its bitmaps, which a stream of updates makes equally fast.
                compact(table.id(), hasComeToRest(table) ? Merging::chooseAtRest : Merging::choose);
                compact(table.id(), Merging::chooseBitmaps);
            } catch (SqlError e) {
                failure = e.state() == SqlState.SERIALIZATION_FAILURE ? failure : e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    /// A stream of small commits leaves a few parts of each size, and each has a segment in every fragment for queries
    /// to open. They are merged once the stream has ended.
    private boolean hasComeToRest(Table table) {
        Seen seen = busy.get(table.id());
        if (seen == null
                ? !table.definition().dimension() && !Merging.chooseSmall(table).isEmpty()
                : !seen.parts().equals(table.parts())) {
            busy.put(table.id(), new Seen(table.parts(), System.nanoTime()));
            return false;
        }
        if (seen == null || System.nanoTime() - seen.nanos() < REST.toNanos()) {
            return false;
        }
        if (Merging.chooseAtRest(table).isEmpty()) {
            busy.remove(table.id());
            return false;
        }
        return true;
    }

    /// Holds a writer up while its table has many parts that compaction has yet to merge, and can. The writer must not
    /// have the table's lock yet.
    public void awaitRoom(UUID table, Cancellation writer) {
        Waiting.until(
                () -> {
                    writer.check();
                    return blocked.contains(table)
                            || term.state()
                                    .catalog()
                                    .table(table)
                                    .filter(current -> current.parts().size() >= CROWDED_PARTS
                                            && !Merging.chooseSmall(current).isEmpty())
                                    .isEmpty();
                },
                MAX_WRITER_DELAY);
    }

    /// If rows of the inputs are deleted meanwhile, it starts again with the lock held throughout, so that a stream of
    /// updates cannot starve it.
    private void compact(UUID table, Function<Table, List<Part>> choice) {
        try {
            attempt(table, choice, blocked.contains(table));
        } catch (SqlError e) {
            if (e.state() != SqlState.SERIALIZATION_FAILURE) {
                throw e;
            }
            attempt(table, choice, true);
        }
    }

    private void attempt(UUID id, Function<Table, List<Part>> choice, boolean lockFirst) {
        Optional<Table> due = term.state()
                .catalog()
                .table(id)
                .filter(table -> !choice.apply(table).isEmpty());
        try (TableLocks.Holder holder = locks.newHolder()) {
            if (due.isEmpty() || (lockFirst && !lock(holder, due.get()))) {
                return;
            }
            try (Retention.Pin pin = term.retention().pin()) {
                pin.state().catalog().table(id).ifPresent(table -> merge(table, choice.apply(table), holder));
            }
        }
    }

    private void merge(Table table, List<Part> inputs, TableLocks.Holder holder) {
        if (!inputs.isEmpty()) {
            Set<UUID> existing = Set.copyOf(Lists.transform(table.parts(), Part::id));
            try (WrittenPart merged = merging.merge(table, inputs, existing::contains)) {
                if (lock(holder, table)) {
                    WrittenPart.commit(
                            term, List.of(merged), List.of(new Change.MergeParts(table, inputs, merged.part())));
                }
            }
        }
    }

    private boolean lock(TableLocks.Holder holder, Table table) {
        // One that was blocked before only looks, so that a long transaction does not hold up the other tables.
        Duration timeout = blocked.contains(table.id()) ? LOCK_TIMEOUT.dividedBy(10) : LOCK_TIMEOUT;
        boolean locked =
                holder.tryLock(table.id(), table.qualifiedName(), TableLocks.Mode.CHANGE, cancellation, timeout);
        var _ = locked ? blocked.remove(table.id()) : blocked.add(table.id());
        return locked;
    }
}
