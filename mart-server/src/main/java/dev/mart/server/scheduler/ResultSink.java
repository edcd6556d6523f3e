package dev.mart.server.scheduler;

import dev.mart.engine.flow.Sink;
import dev.mart.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/// Passes the rows of all lanes to the caller's sink, one batch at a time. It holds the first few back: while the
/// caller has seen nothing the query can start again, so losing a worker never fails one with a small result.
final class ResultSink implements Sink {
    private static final int HELD_ROWS = 4096;
    private static final long HELD_BYTES = 16 << 20;

    private final Sink caller;
    private final List<Batch> held = new ArrayList<>();
    private int heldRows;
    private long heldBytes;
    private boolean released;
    private boolean wanted = true;

    ResultSink(Sink caller) {
        this.caller = caller;
    }

    @Override
    public synchronized boolean accept(Batch batch) {
        held.add(batch);
        if (!released) {
            heldRows += batch.size();
            heldBytes += batch.retainedBytes();
        }
        if (released || heldRows > HELD_ROWS || heldBytes > HELD_BYTES) {
            release();
        }
        return wanted;
    }

    /// Whether the caller has been given rows.
    synchronized boolean isReleased() {
        return released;
    }

    /// Call once the query has succeeded.
    synchronized void end() {
        release();
        caller.finish();
    }

    private void release() {
        released = true;
        for (Batch batch : held) {
            wanted = wanted && caller.accept(batch);
        }
        held.clear();
    }
}
