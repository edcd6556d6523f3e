package dev.mart.engine.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.key.KeySpace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// One lane's partial groups. They start in a hash table, and rows go on to [DenseGroups] once the groups are enough to
/// pay for one. They move on to `overflow` when they are many or memory runs short. Once nearly every row turns out
/// to be a group of its own, rows go there without being grouped here at all.
final class LaneGroups implements Sink {
    /// Clearing and reading this many bytes of slots takes about as long as hashing one group.
    private static final int DENSE_BYTES_PER_GROUP = 160;

    private static final int FREE_DENSE_BYTES = 1 << 15;

    /// Keys that have left this many spaces behind are drifting, as in a sorted table, and will leave the next too.
    private static final int MAX_DENSE_TABLES = 3;

    private final Grouping partial;
    private final MemoryBudget memory;
    private final Workspace workspace;
    private final Sink overflow;
    private final AtomicReference<@Nullable KeySpace> sharedSpace;

    /// Only the last takes rows.
    private final List<DenseGroups> dense = new ArrayList<>();

    private final Futility futility = new Futility();
    private GroupTable table;
    private long hashedRows;
    private long denseRows;
    /// Spans the keys hashed so far. Null before the first, and once they have no space.
    private @Nullable KeySpace seen;

    private boolean seeksSpace;

    /// All lanes use the `sharedSpace` if they can, so that their groups merge slot by slot.
    LaneGroups(
            Grouping partial,
            AtomicReference<@Nullable KeySpace> sharedSpace,
            MemoryBudget memory,
            Workspace workspace,
            Sink overflow) {
        this.partial = partial;
        this.sharedSpace = sharedSpace;
        this.memory = memory;
        this.workspace = workspace;
        this.overflow = overflow;
        table = new GroupTable(partial, workspace);
        seeksSpace = DenseGroups.suits(partial);
    }

    @Override
    public boolean accept(Batch batch) {
        if (futility.passes(batch.size())) {
            return overflow.accept(GroupTable.ofSingleRows(partial, batch, workspace));
        }
        boolean futile = false;
        if ((!dense.isEmpty() && dense.getLast().tryAdd(batch)) || (seeksSpace && startDense(batch))) {
            denseRows += batch.size();
        } else {
            table.add(batch);
            hashedRows += batch.size();
            futile = !seeksSpace && futility.judge(hashedRows, table.size());
        }
        boolean keeps = !futile && table.size() <= Futility.MANY_GROUPS && memory.tryResize(retainedBytes());
        return keeps || flushTo(overflow);
    }

    @Override
    public void finish() {
        overflow.finish();
    }

    /// Returns false if `sink` wants no more.
    boolean flushTo(Sink sink) {
        boolean wanted = Iterables.all(groups(), batch -> {
            workspace.checkpoint();
            return sink.accept(batch);
        });
        table = new GroupTable(partial, workspace);
        dense.clear();
        hashedRows = 0;
        denseRows = 0;
        memory.resize(0);
        return wanted;
    }

    /// Takes away the groups that are in `space`. Their memory stays reserved until [#flushTo].
    List<DenseGroups> takeDense(KeySpace space) {
        List<DenseGroups> taken =
                dense.stream().filter(groups -> groups.space().equals(space)).toList();
        dense.removeAll(taken);
        return taken;
    }

    Iterable<Batch> groups() {
        return groupsOutside(null);
    }

    Iterable<Batch> groupsOutside(@Nullable KeySpace space) {
        return FluentIterable.from(dense)
                .filter(groups -> !groups.space().equals(space))
                .transformAndConcat(groups -> groups.results(workspace.batchRows()))
                .append(table.results(workspace.batchRows()));
    }

    /// Whether no two of the [#groups] have equal keys.
    boolean groupsAreDistinct() {
        return dense.isEmpty()
                || (dense.size() == 1
                        && table.size() == 0
                        && dense.getFirst().space().hasDistinctKeys());
    }

    long groupCount() {
        return table.size() + dense.stream().mapToLong(DenseGroups::size).sum();
    }

    /// The rows in [#groups].
    long rowCount() {
        return hashedRows + denseRows;
    }

    /// Adds the batch to new dense groups, if the groups hashed so far pay for them.
    private boolean startDense(Batch batch) {
        Batch keys = batch.project(partial.keys());
        KeySpace shared = sharedSpace.get();
        KeySpace space = shared != null && shared.covers(keys)
                ? shared
                : KeySpace.around(keys, seen).orElse(null);
        seen = space;
        if (space == null || dense.size() == MAX_DENSE_TABLES) {
            seeksSpace = false;
            return false;
        }
        long bytes = DenseGroups.bytesFor(partial, space);
        long spent = dense.stream().mapToLong(DenseGroups::retainedBytes).sum();
        if (spent + bytes > FREE_DENSE_BYTES + (long) DENSE_BYTES_PER_GROUP * table.size()) {
            return false;
        }
        if (!memory.tryResize(retainedBytes() + bytes)) {
            seeksSpace = false;
            return false;
        }
        KeySpace agreed = sharedSpace.updateAndGet(latest -> latest != null && latest.covers(keys) ? latest : space);
        dense.add(new DenseGroups(partial, requireNonNull(agreed), workspace));
        return dense.getLast().tryAdd(batch);
    }

    private long retainedBytes() {
        long bytes = table.retainedBytes();
        for (DenseGroups groups : dense) {
            bytes += groups.retainedBytes();
        }
        return bytes;
    }
}
