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

/// Gives the first `limit` rows of `input` in order, on one lane. `limit` is [Sorter#ALL_ROWS] for a full sort.
public record SortSource(Source input, List<SqlType> types, List<Sort.Key> keys, long limit, Workspace workspace)
        implements Source {
    @Override
    public void run(Supplier<Sink> sinks) {
        if (limit == 0) {
            return;
        }
        try (Sorter sorter = new Sorter(types, keys, limit, workspace)) {
            input.run(sorter::newSink);
            Iterator<Batch> sorted = sorter.sorted();
            Sink sink = sinks.get();
            for (long wanted = limit; wanted > 0 && sorted.hasNext(); ) {
                workspace.cancellation().check();
                Batch batch = sorted.next();
                int size = (int) Math.min(batch.size(), wanted);
                wanted = sink.accept(batch.slice(0, size)) ? wanted - size : 0;
            }
            sink.finish();
        }
    }
}
