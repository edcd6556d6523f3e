package dev.mart.engine.memory;

import static com.google.common.base.Preconditions.checkState;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import org.jspecify.annotations.Nullable;

/// A limit on memory, shared by threads. A query's budget draws on its process's, and closing it gives everything back.
/// Nothing ever waits for memory.
public final class MemoryBudget implements AutoCloseable {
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

    /// Takes `bytes`, or fails with 53200 and takes nothing.
    public synchronized void reserve(long bytes) {
        checkState(!closed, "the budget is closed");
        if (bytes > limitBytes - usedBytes) {
            throw SqlError.of(SqlState.OUT_OF_MEMORY, "out of memory")
                    .detail("Queries and writes may hold " + (limitBytes >> 20) + " MB on this node.");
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

    public synchronized long usedBytes() {
        return usedBytes;
    }

    @Override
    public synchronized void close() {
        release(usedBytes);
        closed = true;
    }
}
