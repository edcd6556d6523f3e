package dev.mart.engine.expand;

import dev.mart.common.plan.Expand;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Runs an [Expand]. The copies of a batch share its vectors.
public record ExpandSource(Source input, Expand expand) implements Source {
    @Override
    public void run(Supplier<Sink> sinks) {

        List<Integer> allSets = IntStream.range(0, expand.sets().size()).boxed().toList();
        Sources.through(input, sink -> batch -> push(batch, allSets, sink)).run(sinks);

        List<Integer> emptySets =
                allSets.stream().filter(set -> expand.sets().get(set).isEmpty()).toList();
        if (!emptySets.isEmpty()) {
            Sink sink = sinks.get();
            push(Batch.ofNulls(expand.input().types(), 1), emptySets, sink);
            sink.finish();
        }
    }

    private boolean push(Batch batch, List<Integer> sets, Sink sink) {
        for (int set : sets) {
            List<Vector> columns = new ArrayList<>(batch.columns());
            for (int key : expand.keys()) {
                Vector column = batch.column(key);
                columns.add(
                        expand.sets().get(set).contains(key)
                                ? column
                                : FlatVector.repeat(column.layout(), Value.NULL, batch.size()));
            }
            columns.add(FlatVector.repeat(Layout.LONG, Value.of(set), batch.size()));
            if (!sink.accept(new Batch(columns, batch.size()))) {
                return false;
            }
        }
        return true;
    }
}
