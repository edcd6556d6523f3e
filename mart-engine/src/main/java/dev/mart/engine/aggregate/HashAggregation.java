package dev.mart.engine.aggregate;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.mart.engine.flow.Lanes;
import dev.mart.engine.flow.Morsels;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.spill.Partitions;
import dev.mart.engine.vector.Batch;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/// GROUP BY. Each lane aggregates its own rows, and the lanes' groups are then merged: at once if they are few,
/// else partition by partition. A lane that runs short of memory moves its groups to the partitions and starts
/// afresh.
///
/// @param mayRepeatGroups whether a later step merges groups, so that this one need not where it would gain little
public record HashAggregation(Source input, Grouping grouping, boolean mayRepeatGroups, Workspace workspace)
        implements Source {
    /// More groups than this are worth merging on all lanes.
    private static final int FEW_GROUPS = 1 << 15;
    /// Groups with fewer rows than this are seldom in two lanes.
    private static final int ROWS_PER_SMALL_GROUP = 4;

    @Override
    public void run(Supplier<Sink> sinks) {
        grouping.split().ifPresentOrElse(split -> inTwoSteps(split, sinks), () -> byWholeGroups(sinks));
    }

    private void inTwoSteps(Grouping.Split split, Supplier<Sink> sinks) {
        GroupMerge merge = new GroupMerge(split.merge(), workspace);
        Queue<Lane> lanes = new ConcurrentLinkedQueue<>();
        try (MemoryBudget memory = workspace.memory().child();
                Partitions partitions = merge.newPartitions()) {
            input.run(() -> {
                Lane lane = new Lane(split.partial(), memory.child(), partitions);
                lanes.add(lane);
                return lane;
            });
            if (lanes.isEmpty()) {
                // Even no rows make a group when there are no keys, and a count of them is 0.
                lanes.add(new Lane(split.partial(), memory, partitions));
            }
            List<Lane> all = List.copyOf(lanes);
            Iterable<Batch> groups =
                    Iterables.concat(Lists.transform(all, lane -> lane.table.results(workspace.batchRows())));
            long groupCount = all.stream().mapToLong(lane -> lane.table.size()).sum();
            boolean groupsAreSmall =
                    all.stream().mapToLong(lane -> lane.rows).sum() < ROWS_PER_SMALL_GROUP * groupCount;
            if (partitions.rows() == 0
                    && split.partial().equals(grouping)
                    && (all.size() == 1 || (mayRepeatGroups && groupsAreSmall))) {
                Morsels.ofSources(
                                all.size(),
                                workspace,
                                lane -> Sources.of(all.get(lane).table.results(workspace.batchRows()), workspace))
                        .run(sinks);
            } else if (partitions.rows() == 0 && groupCount <= FEW_GROUPS) {
                merge.of(groups).run(sinks);
            } else {
                Lanes.forEach(all.size(), workspace, lane -> all.get(lane).flush());
                merge.of(partitions).run(sinks);
            }
        }
    }

    /// Brings each group's rows together first, for aggregates that cannot be merged.
    private void byWholeGroups(Supplier<Sink> sinks) {
        GroupMerge merge = new GroupMerge(grouping, workspace);
        try (Partitions partitions = merge.newPartitions()) {
            input.run(() -> partitions::add);
            (partitions.rows() == 0 ? merge.of(List.of()) : merge.of(partitions)).run(sinks);
        }
    }

    private final class Lane implements Sink {
        private final Grouping partial;
        private final MemoryBudget memory;
        private final Partitions overflow;
        private GroupTable table;
        private long rows;

        Lane(Grouping partial, MemoryBudget memory, Partitions overflow) {
            this.partial = partial;
            this.memory = memory;
            this.overflow = overflow;
            table = new GroupTable(partial, workspace);
        }

        @Override
        public boolean accept(Batch batch) {
            table.add(batch);
            rows += batch.size();
            if (!memory.tryResize(table.retainedBytes())) {
                flush();
            }
            return true;
        }

        void flush() {
            table.results(workspace.batchRows()).forEach(overflow::add);
            table = new GroupTable(partial, workspace);
            memory.resize(0);
        }
    }
}
