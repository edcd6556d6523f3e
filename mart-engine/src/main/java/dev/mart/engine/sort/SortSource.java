package dev.mart.engine.sort;

import dev.mart.common.plan.Sort;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.vector.Batch;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/// Gives the `wanted` rows of `input` in order, on one lane. It lowers `cutoff` as it learns which rows are not wanted.
public record SortSource(
        Source input, List<SqlType> types, List<Sort.Key> keys, RowRange wanted, Cutoff cutoff, Workspace workspace)
        implements Source {
    @Override
    public void run(Supplier<Sink> sinks) {
        if (wanted.size() == 0) {
            return;
        }
        try (Sorter sorter = new Sorter(types, keys, wanted, cutoff, workspace)) {
            input.run(sorter::newSink);
            Iterator<Batch> sorted = sorter.sorted();
            Sink sink = sinks.get();
            for (long left = wanted.size(); left > 0 && sorted.hasNext(); ) {
                workspace.checkpoint();
                Batch batch = sorted.next();
                int size = (int) Math.min(batch.size(), left);
                left = sink.accept(batch.slice(0, size)) ? left - size : 0;
            }
            sink.finish();
        }
    }
}
