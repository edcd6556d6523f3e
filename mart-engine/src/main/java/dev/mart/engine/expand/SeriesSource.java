package dev.mart.engine.expand;

import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.expression.Evaluator;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.VectorBuilder;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;

/// Runs a [Series], whose `arguments` are its start, stop and step. `zone` is UTC for a plain TIMESTAMP.
public record SeriesSource(Source input, List<Evaluator> arguments, SqlType type, ZoneId zone, Workspace workspace)
        implements Source {
    @Override
    public void run(Supplier<Sink> sinks) {
        Sources.through(input, sink -> batch -> expand(batch, sink)).run(sinks);
    }

    private boolean expand(Batch batch, Sink sink) {
        Batch bounds = new Batch(
                arguments.stream().map(argument -> argument.evaluate(batch)).toList(), batch.size());
        int[] parents = new int[workspace.batchRows()];
        VectorBuilder values = VectorBuilder.of(type.layout(), 0);
        for (int row = 0; row < batch.size(); row++) {
            List<Value> startStopStep = bounds.row(row);
            if (startStopStep.contains(Value.NULL)) {
                continue;
            }
            Progression progression =
                    Progression.of(startStopStep.get(0), startStopStep.get(1), startStopStep.get(2), zone);
            while (progression.appendNext(values)) {
                parents[values.size() - 1] = row;
                if (values.size() == parents.length) {
                    if (!push(batch, parents, values, sink)) {
                        return false;
                    }
                    values = VectorBuilder.of(type.layout(), parents.length);
                }
            }
        }
        return values.size() == 0 || push(batch, parents, values, sink);
    }

    private boolean push(Batch batch, int[] parents, VectorBuilder values, Sink sink) {
        workspace.checkpoint();
        return sink.accept(
                batch.select(parents, values.size()).beside(new Batch(List.of(values.build()), values.size())));
    }
}
