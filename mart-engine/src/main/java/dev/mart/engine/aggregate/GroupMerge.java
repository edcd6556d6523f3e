package dev.mart.engine.aggregate;

import dev.mart.engine.flow.Morsels;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.spill.Partitions;
import dev.mart.engine.vector.Batch;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Finishes an aggregation, over rows that can be read again if their groups turn out not to fit in memory.
record GroupMerge(Grouping grouping, Workspace workspace) {
    Partitions newPartitions() {
        return new Partitions(grouping.inputTypes(), batch -> batch.project(grouping.keys()), workspace);
    }

    /// Seals the partitions, and aggregates each on its own.
    Source of(Partitions partitions) {
        partitions.seal();
        GroupMerge lane = new GroupMerge(grouping, workspace.withOneLane());
        int[] shares = IntStream.range(0, Partitions.COUNT)
                .filter(share -> partitions.rows(share) > 0)
                .toArray();
        return Morsels.ofSources(shares.length, workspace, i -> lane.of(partitions.read(shares[i])));
    }

    Source of(Iterable<Batch> rows) {
        return sinks -> {
            if (!runInMemory(rows, sinks)) {
                try (Partitions partitions = newPartitions()) {
                    rows.forEach(partitions::add);
                    of(partitions).run(sinks);
                }
            }
        };
    }

    /// Returns false, having pushed nothing, if the groups do not fit.
    private boolean runInMemory(Iterable<Batch> rows, Supplier<Sink> sinks) {
        try (MemoryBudget memory = workspace.memory().child();
                GroupTable table = new GroupTable(grouping, workspace)) {
            for (Batch batch : rows) {
                workspace.checkpoint();
                table.add(batch);
                if (!memory.tryResize(table.retainedBytes())) {
                    if (table.size() > 1) {
                        return false;
                    }
                    memory.insistOn(table.retainedBytes());
                }
            }
            Sources.of(table.results(workspace.batchRows()), workspace).run(sinks);
            return true;
        }
    }
}
