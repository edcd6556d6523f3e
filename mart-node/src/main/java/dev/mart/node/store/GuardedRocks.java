package dev.mart.node.store;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/// Lends out a node's [Rocks]. It keeps callers out once closed, since a use after that would crash the JVM, and
/// opens the database again after a failed write, so that a disk which has been full needs no restart.
final class GuardedRocks implements AutoCloseable {
    interface Reading<T extends @Nullable Object> {
        T run(Rocks rocks) throws RocksDBException, IOException;
    }

    interface Change {
        void run(Rocks rocks) throws RocksDBException, IOException;
    }

    private final DataFolder folder;
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();
    /// Null once closed, or if opening it again failed.
    private volatile @Nullable Rocks current;
    private boolean closed;

    GuardedRocks(DataFolder folder) {
        this.folder = folder;
        reopenIfNeeded();
    }

    <T extends @Nullable Object> T read(Reading<T> reading) {
        while (true) {
            inUse.readLock().lock();
            try {
                Rocks rocks = current;
                if (rocks != null) {
                    return reading.run(rocks);
                }
            } catch (RocksDBException | IOException e) {
                throw failed(e);
            } finally {
                inUse.readLock().unlock();
            }
            reopenIfNeeded();
        }
    }

    void change(Change change) {
        Rocks before = current;
        // Without room to open it again, it is better kept open for reading.
        if (before != null && before.hasFailedWrite() && folder.freeBytes() > Rocks.BYTES_TO_OPEN) {
            reopenIfNeeded();
        }
        read(rocks -> {
            change.run(rocks);
            return rocks;
        });
    }

    private void reopenIfNeeded() {
        inUse.writeLock().lock();
        try {
            if (closed) {
                throw SqlError.of(SqlState.CONNECTION_FAILURE, "node %s is shutting down", folder.id());
            }
            Rocks rocks = current;
            if (rocks == null || rocks.hasFailedWrite()) {
                closeCurrent();
                current = new Rocks(folder);
            }
        } catch (RocksDBException | IOException e) {
            throw failed(e);
        } finally {
            inUse.writeLock().unlock();
        }
    }

    private void closeCurrent() {
        Rocks rocks = current;
        current = null;
        if (rocks != null) {
            rocks.close();
        }
    }

    private SqlError failed(Exception cause) {
        Status status = cause instanceof RocksDBException rocks ? rocks.getStatus() : null;
        SqlState state = SqlState.IO_ERROR;
        if (status != null && status.getCode() == Status.Code.Corruption) {
            state = SqlState.DATA_CORRUPTED;
        } else if (status != null && status.getSubCode() == Status.SubCode.NoSpace) {
            state = SqlState.DISK_FULL;
        }
        return SqlError.of(state, "the segment store in \"%s\" failed: %s", folder, cause.getMessage())
                .causedBy(cause);
    }

    @Override
    public void close() {
        inUse.writeLock().lock();
        try {
            closed = true;
            closeCurrent();
        } finally {
            inUse.writeLock().unlock();
        }
    }
}
