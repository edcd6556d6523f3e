package dev.mart.engine.exec;

import java.util.concurrent.atomic.LongAdder;

/// What one plan node has done in a task so far. It may be read while the task runs.
public final class OperatorProfile {
    final LongAdder rows = new LongAdder();
    final LongAdder nanos = new LongAdder();
    final LongAdder spilledBytes = new LongAdder();

    /// The rows that it has given.
    public long rows() {
        return rows.sum();
    }

    /// The time spent in this node and not in those around it, summed over its lanes.
    public long nanos() {
        return nanos.sum();
    }

    public long spilledBytes() {
        return spilledBytes.sum();
    }
}
