package dev.mart.engine.join;

import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.spill.Partitions;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;

/// Streams the left rows past the right side.
///
/// @param left makes the left side, which may use the filters to drop rows early
/// @param shareMatches given the right rows matched here, gives those matched anywhere, or nothing if another task is
///     to give the rows that follow from them
public record HashJoin(
        JoinSpec spec,
        RightSide right,
        Function<List<PushedFilter>, Source> left,
        Function<BitSet, Optional<BitSet>> shareMatches,
        Workspace workspace)
        implements Source {
    @Override
    public void run(Supplier<Sink> sinks) {
        switch (right) {
            case JoinTable table -> probe(table, sinks);
            case RightSide.Partitioned(Partitions rows) ->
                new PartitionedJoin(spec, rows, left.apply(List.of()), workspace).run(sinks);
        }
    }

    private void probe(JoinTable table, Supplier<Sink> sinks) {
        boolean keepsUnmatched = spec.kind().keepsUnmatchedLeft();
        if (table.liveRows() == 0 && !keepsUnmatched) {
            return;
        }
        boolean[] rightMatched = RightRemainder.flags(spec, table);
        AtomicBoolean stopped = new AtomicBoolean();
        Sources.through(
                        left.apply(keepsUnmatched ? List.of() : table.leftFilters()),
                        sink -> new Prober(spec, table, rightMatched, workspace, batch -> {
                            if (!sink.accept(batch)) {
                                stopped.set(true);
                            }
                            return !stopped.get();
                        }))
                .run(sinks);
        // A left side that was stopped early may have left matches unseen.
        if (spec.kind().tracksRightMatches() && !stopped.get()) {
            shareMatches.apply(RightRemainder.toBits(rightMatched)).ifPresent(matched -> {
                Sink sink = sinks.get();
                RightRemainder.push(spec, table, matched, workspace, sink);
                sink.finish();
            });
        }
    }
}
