package dev.mart.engine.memory;

import static com.google.common.base.Preconditions.checkState;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import org.jspecify.annotations.Nullable;

/// A limit on memory, shared by threads. A query's budget draws on its process's, and closing it gives everything
/// back. Nothing ever waits for memory.
public final class MemoryBudget implements AutoCloseable {
    private static final long IN_FLIGHT_BYTES = 256 << 10;

    private final @Nullable MemoryBudget parent;
    private final long limitBytes;
    private long usedBytes;
    private boolean closed;

    public MemoryBudget(long limitBytes) {
        this(null, limitBytes);
    }

    private MemoryBudget(@Nullable MemoryBudget parent, long limitBytes) {
        this.parent = parent;
        this.limitBytes = limitBytes;
    }

    /// A budget that draws on this one, for a query, a write or one of their operators.
    public MemoryBudget child() {
        return new MemoryBudget(this, limitBytes);
    }

    /// A [#child] that may hold no more than `limitBytes`.
    public MemoryBudget child(long limitBytes) {
        return new MemoryBudget(this, Math.min(limitBytes, this.limitBytes));
    }

    /// Takes `bytes`, or fails with 53200 and takes nothing.
    public synchronized void reserve(long bytes) {
        checkState(!closed, "the budget is closed");
        if (bytes > limitBytes - usedBytes) {
            throw SqlError.of(SqlState.OUT_OF_MEMORY, "out of memory")
                    .detail("The limit that was reached is " + (limitBytes >> 10) + " kB.");
        }
        if (parent != null) {
            parent.reserve(bytes);
        }
        usedBytes += bytes;
    }

    public synchronized void release(long bytes) {
        if (closed) {
            return;
        }
        usedBytes -= bytes;
        if (parent != null) {
            parent.release(bytes);
        }
    }

    /// Reserves or releases so that this budget holds exactly `bytes`.
    public synchronized void resize(long bytes) {
        if (bytes > usedBytes) {
            reserve(bytes - usedBytes);
        } else if (bytes < usedBytes) {
            release(usedBytes - bytes);
        }
    }

    /// As [#resize], for a holder that cannot spill. What is no larger than a batch in flight is not counted, just
    /// as such batches are not, so that a query never fails for a few rows because its other operators took the
    /// rest.
    public void insistOn(long bytes) {
        resize(Math.max(0, bytes - IN_FLIGHT_BYTES));
    }

    /// As [#resize], for a holder that can spill: returns false, and changes nothing, if it would then hold more
    /// than is left free. So one holder gets half the limit, the next a quarter, and there is always room to spill
    /// in.
    public synchronized boolean tryResize(long bytes) {
        if (bytes <= usedBytes) {
            resize(bytes);
            return true;
        }
        return tryReserve(bytes - usedBytes, bytes);
    }

    private synchronized boolean tryReserve(long bytes, long bytesToLeave) {
        checkState(!closed, "the budget is closed");
        if (bytes + bytesToLeave > limitBytes - usedBytes
                || (parent != null && !parent.tryReserve(bytes, bytesToLeave))) {
            return false;
        }
        usedBytes += bytes;
        return true;
    }

    public synchronized long usedBytes() {
        return usedBytes;
    }

    @Override
    public synchronized void close() {
        release(usedBytes);
        closed = true;
    }
}
