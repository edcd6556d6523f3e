package dev.mart.engine.aggregate;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.mart.engine.flow.Lanes;
import dev.mart.engine.flow.Morsels;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.key.KeySpace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.spill.Partitions;
import dev.mart.engine.vector.Batch;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// GROUP BY. Each lane aggregates its own rows, and the lanes' groups are then merged: at once if they are few, else
/// slot by slot if they are dense, else partition by partition.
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
        boolean partialsAreResults = split.partial().equals(grouping);
        boolean streams =
                mayRepeatGroups && partialsAreResults && !grouping.keys().isEmpty();
        AtomicReference<@Nullable KeySpace> space = new AtomicReference<>();
        Queue<LaneGroups> started = new ConcurrentLinkedQueue<>();
        try (MemoryBudget memory = workspace.memory().child();
                Partitions partitions = merge.newPartitions()) {
            input.run(() -> {
                LaneGroups lane = new LaneGroups(
                        split.partial(), space, memory.child(), workspace, streams ? sinks.get() : partitions::add);
                started.add(lane);
                return lane;
            });
            // Even no rows make a group when there are no keys, and a count of them is 0.
            List<LaneGroups> lanes = started.isEmpty()
                    ? List.of(new LaneGroups(split.partial(), space, memory, workspace, partitions::add))
                    : List.copyOf(started);
            long groups = lanes.stream().mapToLong(LaneGroups::groupCount).sum();
            boolean groupsAreSmall =
                    lanes.stream().mapToLong(LaneGroups::rowCount).sum() < ROWS_PER_SMALL_GROUP * groups;
            boolean allInLanes = partitions.rows() == 0;
            KeySpace dense = groups > FEW_GROUPS && partialsAreResults ? space.get() : null;
            if (allInLanes
                    && partialsAreResults
                    && lanes.size() == 1
                    && lanes.getFirst().groupsAreDistinct()) {
                unmerged(lanes).run(sinks);
            } else if (streams && dense != null) {
                mergeDense(takeDense(lanes, dense), merge, sinks);
                unmerged(lanes).run(sinks);
            } else if (streams && groupsAreSmall) {
                unmerged(lanes).run(sinks);
            } else if (allInLanes && groups <= FEW_GROUPS) {
                merge.of(groupsOf(lanes)).run(sinks);
            } else if (!allInLanes || dense == null || !finishInSlots(lanes, dense, merge, sinks)) {
                if (dense != null) {
                    mergeDense(takeDense(lanes, dense), merge, () -> partitions::add);
                }
                Lanes.forEach(lanes.size(), workspace, lane -> lanes.get(lane).flushTo(partitions::add));
                merge.of(partitions).run(sinks);
            }
        }
    }

    /// Merges with no hashing, if each group has exactly one slot in `space`. Returns whether it did.
    private boolean finishInSlots(List<LaneGroups> lanes, KeySpace space, GroupMerge merge, Supplier<Sink> sinks) {
        try (MemoryBudget memory = workspace.memory().child()) {
            if (!space.hasDistinctKeys() || !memory.tryResize(DenseGroups.bytesFor(merge.grouping(), space))) {
                return false;
            }
            DenseGroups others = new DenseGroups(merge.grouping(), space, workspace);
            if (!Iterables.all(
                    Iterables.concat(Lists.transform(lanes, lane -> lane.groupsOutside(space))), others::tryAdd)) {
                return false;
            }
            mergeDense(Lists.asList(others, takeDense(lanes, space).toArray(DenseGroups[]::new)), merge, sinks);
            return true;
        }
    }

    private void mergeDense(List<DenseGroups> tables, GroupMerge merge, Supplier<Sink> sinks) {
        if (!tables.isEmpty()) {
            new DenseMerge(tables, merge.grouping(), workspace).run(sinks);
        }
    }

    private static List<DenseGroups> takeDense(List<LaneGroups> lanes, KeySpace space) {
        return lanes.stream().flatMap(lane -> lane.takeDense(space).stream()).toList();
    }

    private static Iterable<Batch> groupsOf(List<LaneGroups> lanes) {
        return Iterables.concat(Lists.transform(lanes, LaneGroups::groups));
    }

    private Source unmerged(List<LaneGroups> lanes) {
        return Morsels.ofSources(
                lanes.size(), workspace, lane -> Sources.of(lanes.get(lane).groups(), workspace));
    }

    /// Brings each group's rows together first, for aggregates that cannot be merged.
    private void byWholeGroups(Supplier<Sink> sinks) {
        GroupMerge merge = new GroupMerge(grouping, workspace);
        try (Partitions partitions = merge.newPartitions()) {
            input.run(() -> partitions::add);
            (partitions.rows() == 0 ? merge.of(List.of()) : merge.of(partitions)).run(sinks);
        }
    }
}
