package dev.mart.engine.aggregate;

import com.google.common.collect.Iterables;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;

/// One lane's partial groups. They move on to `overflow` when memory runs short. Once nearly every row turns out to be
/// a group of its own, rows go there without being grouped here at all.
final class LaneGroups implements Sink {
    /// Enough groups to judge by: had the input a million or fewer, many rows would by now have met their group.
    private static final int GROUPS_TO_JUDGE = 1 << 18;
    private static final double FUTILE_ROWS_PER_GROUP = 1.125;

    private final Grouping partial;
    private final MemoryBudget memory;
    private final Workspace workspace;
    private final Sink overflow;
    private GroupTable table;
    private long rows;
    private boolean futile;

    LaneGroups(Grouping partial, MemoryBudget memory, Workspace workspace, Sink overflow) {
        this.partial = partial;
        this.memory = memory;
        this.workspace = workspace;
        this.overflow = overflow;
        table = new GroupTable(partial, workspace);
    }

    @Override
    public boolean accept(Batch batch) {
        if (futile) {
            return overflow.accept(GroupTable.ofSingleRows(partial, batch, workspace));
        }
        table.add(batch);
        rows += batch.size();
        futile = table.size() >= GROUPS_TO_JUDGE && rows < FUTILE_ROWS_PER_GROUP * table.size();
        return (!futile && memory.tryResize(table.retainedBytes())) || flushTo(overflow);
    }

    @Override
    public void finish() {
        overflow.finish();
    }

    /// Returns false if `sink` wants no more.
    boolean flushTo(Sink sink) {
        boolean wanted = Iterables.all(groups(), sink::accept);
        table = new GroupTable(partial, workspace);
        rows = 0;
        memory.resize(0);
        return wanted;
    }

    Iterable<Batch> groups() {
        return table.results(workspace.batchRows());
    }

    int groupCount() {
        return table.size();
    }

    /// The rows in [#groups].
    long rowCount() {
        return rows;
    }
}
