package dev.mart.engine.spill;

import dev.mart.engine.flow.Morsels;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/// Rows that one task writes and any number read, once it has ended. Those that do not fit in memory go to disk, so the
/// writer never waits for a reader.
public final class SharedRows implements Sink, Source, AutoCloseable {
    private final Workspace workspace;
    private final MemoryBudget memory;
    private final List<Batch> held = new ArrayList<>();
    private final SpillFile spilled;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    public SharedRows(Workspace workspace) {
        this.workspace = workspace;
        memory = workspace.memory().child();
        spilled = new SpillFile(workspace.spillFolder(), _ -> {});
        workspace.cancellation().onCancel(_ -> ended.complete(false));
    }

    /// Any number of lanes may call this at once.
    @Override
    public boolean accept(Batch batch) {
        if (!hold(batch)) {
            spilled.append(batch);
        }
        return true;
    }

    /// Lets the readers start. Call it only if all the rows have been written.
    public void end() {
        ended.complete(true);
    }

    @Override
    public void run(Supplier<Sink> sinks) {
        ended.join();
        workspace.checkpoint();
        Morsels.ofSources(
                        held.size() + 1,
                        workspace,
                        piece -> Sources.of(piece == 0 ? spilled : held.subList(piece - 1, piece), workspace))
                .run(sinks);
    }

    public long spilledBytes() {
        return spilled.bytes();
    }

    @Override
    public void close() {
        try (memory) {
            spilled.close();
        }
    }

    private synchronized boolean hold(Batch batch) {
        return memory.tryResize(memory.usedBytes() + batch.retainedBytes()) && held.add(batch);
    }
}
