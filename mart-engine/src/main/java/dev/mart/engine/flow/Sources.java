package dev.mart.engine.flow;

import dev.mart.common.type.SqlType;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BatchBuilder;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// Makes, changes and reads sources.
public final class Sources {
    private Sources() {}

    /// The rows of `rows`, in order.
    public static Source of(Batch rows, Workspace workspace) {
        return of(List.of(rows), workspace);
    }

    /// The rows of each batch, in order.
    public static Source of(Iterable<Batch> batches, Workspace workspace) {
        return sinks -> {
            Sink sink = sinks.get();
            for (Batch batch : batches) {
                if (!push(batch, workspace, sink)) {
                    break;
                }
            }
            sink.finish();
        };
    }

    /// Pushes any number of rows in batches of the workspace's size. Returns false if the sink wants no more.
    public static boolean push(Batch rows, Workspace workspace, Sink sink) {
        for (int from = 0; from < rows.size(); from += workspace.batchRows()) {
            workspace.checkpoint();
            if (!sink.accept(rows.slice(from, Math.min(rows.size(), from + workspace.batchRows())))) {
                return false;
            }
        }
        return true;
    }

    /// Changes each batch, on all lanes at once. `change` may leave no rows.
    public static Source map(Source input, UnaryOperator<Batch> change) {
        return through(input, sink -> batch -> {
            Batch changed = change.apply(batch);
            return changed.size() == 0 || sink.accept(changed);
        });
    }

    /// Puts a step between each lane of `input` and its sink. The step is finished first, then that sink.
    public static Source through(Source input, UnaryOperator<Sink> steps) {
        return sinks -> input.run(() -> {
            Sink sink = sinks.get();
            Sink step = steps.apply(sink);
            return new Sink() {
                @Override
                public boolean accept(Batch batch) {
                    return step.accept(batch);
                }

                @Override
                public void finish() {
                    step.finish();
                    sink.finish();
                }
            };
        });
    }

    /// Gives the batches of all lanes to one consumer, until it returns false. Returns whether it never did.
    public static boolean drain(Source source, Predicate<Batch> consumer) {
        AtomicBoolean wanted = new AtomicBoolean(true);
        source.run(() -> batch -> {
            synchronized (wanted) {
                wanted.set(wanted.get() && consumer.test(batch));
                return wanted.get();
            }
        });
        return wanted.get();
    }

    /// All the rows as one batch, whose size is reserved in `memory`.
    public static Batch collect(Source source, List<SqlType> types, MemoryBudget memory) {
        BatchBuilder rows = new BatchBuilder(types);
        drain(source, batch -> {
            rows.append(batch);
            memory.resize(rows.retainedBytes());
            return true;
        });
        return rows.build();
    }
}
