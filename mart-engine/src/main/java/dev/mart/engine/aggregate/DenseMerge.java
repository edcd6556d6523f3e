package dev.mart.engine.aggregate;

import dev.mart.engine.flow.Morsels;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/// Merges [DenseGroups] that have one space, a run of slots at a time, on all lanes.
///
/// @param merge reads the tables' keys and results
record DenseMerge(List<DenseGroups> tables, Grouping merge, Workspace workspace) implements Source {
    @Override
    public void run(Supplier<Sink> sinks) {
        int slots = tables.getFirst().space().size();
        int step = tables.stream()
                .mapToInt(table -> table.slotsPerBatch(workspace.batchRows()))
                .min()
                .orElseThrow();
        int runs = Math.ceilDiv(slots, step);
        new Morsels(runs, workspace, () -> (turn, sink) -> {
                    // From both ends inwards, so that a later aggregation soon sees how far the keys reach.
                    int from = step * (turn % 2 == 0 ? turn / 2 : runs - 1 - turn / 2);
                    return Sources.push(merged(from, Math.min(slots, from + step)), workspace, sink);
                })
                .run(sinks);
    }

    private Batch merged(int from, int to) {
        boolean[] used = new boolean[to - from];
        List<Accumulator> accumulators = Accumulators.forSlots(merge, used, workspace);
        for (DenseGroups table : tables) {
            int[] listed = table.usedSlots(from, to);
            if (listed.length == 0) {
                continue;
            }
            // The accumulators read no key, but find their columns after the keys'.
            Vector noKey = new DictionaryVector(listed, new LongVector(new long[0], null));
            Batch noKeys = new Batch(Collections.nCopies(merge.keys().size(), noKey), listed.length);
            Accumulators.addToSlots(accumulators, listed, noKeys.beside(table.aggregates(from, to, listed)), used);
        }
        int[] listed = Rows.where(used, true);
        return tables.getFirst()
                .keysOf(from, listed)
                .beside(Accumulators.results(accumulators, 0, used.length).keep(listed));
    }
}
