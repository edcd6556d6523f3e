package dev.mart.engine.join;

import dev.mart.engine.flow.Morsels;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.spill.Partitions;
import dev.mart.engine.vector.Batch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// A join whose right side outgrew memory. The left side is partitioned alike, and the shares are joined pair by pair.
record PartitionedJoin(JoinSpec spec, Partitions right, Source left, Workspace workspace) implements Source {
    @Override
    public void run(Supplier<Sink> sinks) {
        try (Partitions leftRows = new Partitions(spec.leftTypes(), spec::leftKeys, right.seed(), workspace)) {
            left.run(() -> leftRows::add);
            leftRows.seal();
            new Morsels(Partitions.COUNT, workspace, () -> (share, sink) -> join(leftRows, share, sink)).run(sinks);
        }
    }

    private boolean join(Partitions leftRows, int share, Sink sink) {
        if ((right.rows(share) == 0 && !spec.kind().keepsUnmatchedLeft())
                || (leftRows.rows(share) == 0 && !spec.kind().keepsUnmatchedRight())) {
            return true;
        }
        Workspace lane = workspace.withOneLane();
        // A share with most of the rows has a hot key, which partitioning again would not split.
        if (right.rows(share) > right.rows() / 2 || right.rows(share) <= workspace.batchRows()) {
            return joinInPasses(leftRows.read(share), right.read(share).iterator(), sink);
        }
        try (JoinBuild build = new JoinBuild(spec, lane)) {
            RightSide rows = build.read(Sources.of(right.read(share), lane));
            return Sources.drain(
                    new HashJoin(spec, rows, _ -> Sources.of(leftRows.read(share), lane), Optional::of, lane),
                    sink::accept);
        }
    }

    /// Reads all the left rows once for each run of right rows that fits in memory.
    private boolean joinInPasses(Iterable<Batch> leftRows, Iterator<Batch> rightRows, Sink sink) {
        List<BitSet> matchedByBatch = new ArrayList<>();
        do {
            try (JoinBuild build = new JoinBuild(spec, workspace)) {
                if (!pass(leftRows, build.readSome(rightRows), !rightRows.hasNext(), matchedByBatch, sink)) {
                    return false;
                }
            }
        } while (rightRows.hasNext());
        return true;
    }

    private boolean pass(
            Iterable<Batch> leftRows, JoinTable table, boolean last, List<BitSet> matchedByBatch, Sink sink) {
        boolean[] rightMatched = RightRemainder.flags(spec, table);
        Prober prober = new Prober(spec, table, rightMatched, workspace, sink);
        int index = 0;
        for (Batch batch : leftRows) {
            if (index == matchedByBatch.size()) {
                matchedByBatch.add(new BitSet());
            }
            boolean[] matched = new boolean[batch.size()];
            matchedByBatch.get(index).stream().forEach(row -> matched[row] = true);
            if (!prober.match(batch, matched) || (last && !prober.settle(batch, matched))) {
                return false;
            }
            matchedByBatch.set(index++, RightRemainder.toBits(matched));
        }
        return !spec.kind().tracksRightMatches()
                || RightRemainder.push(spec, table, RightRemainder.toBits(rightMatched), workspace, sink);
    }
}
