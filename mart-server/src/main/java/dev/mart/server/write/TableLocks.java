package dev.mart.server.write;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.rpc.Calls;
import dev.mart.engine.flow.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Locks on tables, held by transactions until they end and given in the order that they were asked for. Readers take
/// none.
public final class TableLocks {
    private static final Duration TIMEOUT = Duration.ofMinutes(10);
    private static final Duration CANCELLATION_POLL = Duration.ofMillis(50);

    /// Each mode allows all that those before it do.
    public enum Mode {
        /// For adding rows that need no check against the others. It only waits for [#ALTER].
        APPEND,
        /// For checking keys, and for deleting rows, which must then stay in their places.
        CHANGE,
        /// For emptying or redefining the table.
        ALTER;

        public static Mode toAppend(TableDefinition table) {
            return table.primaryKey().isEmpty() ? APPEND : CHANGE;
        }

        boolean conflictsWith(Mode other) {
            return this == ALTER || other == ALTER || (this == CHANGE && other == CHANGE);
        }
    }

    private record Claim(Holder holder, UUID table, Mode mode) {}

    private final ListMultimap<UUID, Claim> granted = ArrayListMultimap.create();
    private final ListMultimap<UUID, Claim> waiting = ArrayListMultimap.create();

    /// One transaction's locks. One thread uses it at a time, and closing it releases them.
    public final class Holder implements AutoCloseable {
        private final List<Claim> held = new ArrayList<>();
        private @Nullable Claim awaited;

        private Holder() {}

        public boolean holds(UUID table, Mode mode) {
            return held.stream()
                    .anyMatch(
                            claim -> claim.table().equals(table) && claim.mode().compareTo(mode) >= 0);
        }

        /// Waits for the lock, unless that would close a cycle of waiting transactions.
        public void lock(UUID table, QualifiedName name, Mode mode, Cancellation cancellation) {
            if (!tryLock(table, name, mode, cancellation, TIMEOUT)) {
                throw SqlError.of(SqlState.LOCK_NOT_AVAILABLE, "could not obtain lock on relation \"%s\"", name);
            }
        }

        boolean tryLock(UUID table, QualifiedName name, Mode mode, Cancellation cancellation, Duration timeout) {
            return holds(table, mode) || acquire(new Claim(this, table, mode), name, cancellation, timeout);
        }

        /// How many locks have been taken.
        public int count() {
            return held.size();
        }

        /// Releases all but the first `count`.
        public void keep(int count) {
            release(held.subList(count, held.size()));
        }

        @Override
        public void close() {
            keep(0);
        }
    }

    public Holder newHolder() {
        return new Holder();
    }

    private synchronized boolean acquire(Claim claim, QualifiedName name, Cancellation cancellation, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        waiting.put(claim.table(), claim);
        claim.holder().awaited = claim;
        try {
            if (waitsForItself(claim)) {
                throw SqlError.of(SqlState.DEADLOCK_DETECTED, "deadlock detected")
                        .detail("The lock on relation \"" + name
                                + "\" is held by a transaction that waits for this one.");
            }
            while (!blockers(claim).isEmpty()) {
                cancellation.check();
                if (System.nanoTime() - deadline > 0) {
                    return false;
                }
                wait(CANCELLATION_POLL.toMillis());
            }
            granted.put(claim.table(), claim);
            claim.holder().held.add(claim);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Calls.errorOf(e);
        } finally {
            claim.holder().awaited = null;
            waiting.remove(claim.table(), claim);
            notifyAll();
        }
    }

    /// One who already has a weaker lock does not queue, since those in the queue may be waiting for it.
    private List<Holder> blockers(Claim claim) {
        List<Claim> ahead = new ArrayList<>(granted.get(claim.table()));
        if (!ahead.removeIf(other -> other.holder().equals(claim.holder()))) {
            List<Claim> queue = waiting.get(claim.table());
            ahead.addAll(queue.subList(0, queue.indexOf(claim)));
        }
        return ahead.stream()
                .filter(other -> other.mode().conflictsWith(claim.mode()))
                .map(Claim::holder)
                .toList();
    }

    private boolean waitsForItself(Claim claim) {
        SuccessorsFunction<Holder> waitsFor = holder -> holder.awaited == null ? List.of() : blockers(holder.awaited);
        return Iterables.contains(Traverser.forGraph(waitsFor).breadthFirst(blockers(claim)), claim.holder());
    }

    private void release(List<Claim> claims) {
        if (!claims.isEmpty()) {
            synchronized (this) {
                claims.forEach(claim -> granted.remove(claim.table(), claim));
                claims.clear();
                notifyAll();
            }
        }
    }
}
