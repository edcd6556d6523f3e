package dev.mart.server.write;

import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.rpc.Calls;
import dev.mart.engine.flow.Cancellation;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Exclusive locks on tables, held by transactions until they end. Readers and plain appends take none.
public final class TableLocks {
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private final Map<UUID, Holder> holders = new HashMap<>();

    /// One transaction's locks. Closing it releases them.
    public final class Holder implements AutoCloseable {
        private final Cancellation cancellation;
        private @Nullable UUID awaited;

        private Holder(Cancellation cancellation) {
            this.cancellation = cancellation;
        }

        /// Waits for the lock, unless that would close a cycle of waiting transactions.
        public void lock(UUID table, QualifiedName name) {
            acquire(this, table, name);
        }

        @Override
        public void close() {
            release(this);
        }
    }

    public Holder newHolder(Cancellation cancellation) {
        Holder holder = new Holder(cancellation);
        cancellation.onCancel(_ -> wakeAll());
        return holder;
    }

    private synchronized void acquire(Holder holder, UUID table, QualifiedName name) {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        try {
            while (!holder.equals(holders.computeIfAbsent(table, _ -> holder))) {
                holder.cancellation.check();
                if (leadsBackTo(holder, table)) {
                    throw SqlError.of(SqlState.DEADLOCK_DETECTED, "deadlock detected")
                            .detail("The lock on relation \"" + name
                                    + "\" is held by a transaction that waits for this one.");
                }
                long nanosLeft = deadline - System.nanoTime();
                if (nanosLeft <= 0) {
                    throw SqlError.of(SqlState.LOCK_NOT_AVAILABLE, "could not obtain lock on relation \"%s\"", name);
                }
                holder.awaited = table;
                TimeUnit.NANOSECONDS.timedWait(this, nanosLeft);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Calls.errorOf(e);
        } finally {
            holder.awaited = null;
        }
    }

    /// Follows the chain of waits from a table's holder. It ends, because no wait that closes a cycle ever begins.
    private boolean leadsBackTo(Holder holder, UUID table) {
        Holder next = holders.get(table);
        while (next != null && !next.equals(holder)) {
            next = next.awaited == null ? null : holders.get(next.awaited);
        }
        return next != null;
    }

    private synchronized void release(Holder holder) {
        if (holders.values().removeIf(holder::equals)) {
            notifyAll();
        }
    }

    private synchronized void wakeAll() {
        notifyAll();
    }
}
