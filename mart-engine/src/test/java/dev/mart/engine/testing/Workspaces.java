package dev.mart.engine.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.type.Value;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Morsels;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Runs operators as a task would, and checks that they leave nothing behind.
public final class Workspaces {
    public static final long AMPLE_BYTES = 1L << 30;

    private Workspaces() {}

    public static Workspace of(long memoryBytes, int lanes, int batchRows, Path spillFolder) {
        return new Workspace(new MemoryBudget(memoryBytes), lanes, batchRows, spillFolder, new Cancellation());
    }

    /// The batches, on all of the workspace's lanes.
    public static Source source(List<Batch> batches, Workspace workspace) {
        return new Morsels(
                batches.size(), workspace, () -> (morsel, sink) -> Sources.push(batches.get(morsel), workspace, sink));
    }

    public static List<List<Value>> run(Source source, Workspace workspace) {
        List<List<Value>> rows = new ArrayList<>();
        Sources.drain(source, batch -> rows.addAll(RandomBatches.rows(batch)));
        assertThat(workspace.memory().usedBytes()).isZero();
        assertThat(workspace.spillFolder()).isEmptyDirectory();
        return rows;
    }
}
