package dev.mart.engine.flow;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.engine.memory.MemoryBudget;
import java.nio.file.Path;
import java.util.concurrent.atomic.LongAdder;

/// What an operator may use.
///
/// @param memory the task's budget, of which each holder of rows takes a [MemoryBudget#child]
/// @param lanes how many threads may work at once
/// @param batchRows the rows to aim for in a batch
/// @param spilledBytes counts what is written to `spillFolder`
/// @param giveWay lets quicker queries have the processor for a while, if any need it
public record Workspace(
        MemoryBudget memory,
        int lanes,
        int batchRows,
        Path spillFolder,
        Cancellation cancellation,
        LongAdder spilledBytes,
        Runnable giveWay) {
    public Workspace {
        checkArgument(lanes > 0 && batchRows > 0, "%s lanes cannot make batches of %s rows", lanes, batchRows);
    }

    public Workspace(MemoryBudget memory, int lanes, int batchRows, Path spillFolder, Cancellation cancellation) {
        this(memory, lanes, batchRows, spillFolder, cancellation, new LongAdder(), () -> {});
    }

    /// Every long loop calls this about once a batch. It throws if the task was cancelled.
    public void checkpoint() {
        giveWay.run();
        cancellation.check();
    }

    public Workspace withOneLane() {
        return new Workspace(memory, 1, batchRows, spillFolder, cancellation, spilledBytes, giveWay);
    }

    public Workspace givingWayBy(Runnable rest) {
        return new Workspace(memory, lanes, batchRows, spillFolder, cancellation, spilledBytes, rest);
    }

    public Workspace countingSpillsIn(LongAdder counter) {
        return new Workspace(memory, lanes, batchRows, spillFolder, cancellation, counter, giveWay);
    }
}
