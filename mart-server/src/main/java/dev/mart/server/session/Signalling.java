package dev.mart.server.session;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import dev.mart.server.system.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/// Runs the [Signal]s among a query's columns. The engine computes each process id, and as its row leaves, the signal
/// is sent and the id becomes the outcome.
final class Signalling {
    private final Map<Integer, Signal> signals = new TreeMap<>();
    private final PlanNode plan;

    Signalling(PlanNode query) {
        if (query instanceof Project(PlanNode input, List<Expression> columns, List<String> names)) {
            List<Expression> computed = new ArrayList<>(columns);
            for (int i = 0; i < columns.size(); i++) {
                Optional<Signal> signal = Signal.sentBy(columns.get(i));
                if (signal.isPresent()) {
                    signals.put(i, signal.get());
                    computed.set(i, Expressions.operands(columns.get(i)).getLast());
                }
            }
            plan = signals.isEmpty() ? query : new Project(input, computed, names);
        } else {
            plan = query;
        }
    }

    /// What the engine is to run.
    PlanNode plan() {
        return plan;
    }

    /// `send` gives whether there was such a session.
    Sink around(Sink sink, BiPredicate<Signal, Integer> send) {
        return signals.isEmpty()
                ? sink
                : batch -> {
                    List<Vector> columns = new ArrayList<>(batch.columns());
                    signals.forEach((column, signal) -> columns.set(
                            column,
                            FlatVector.of(
                                    Layout.LONG,
                                    IntStream.range(0, batch.size())
                                            .mapToObj(
                                                    row -> batch.column(column).valueAt(row)
                                                                    instanceof Value.Int64(long processId)
                                                            ? Value.of(send.test(signal, (int) processId) ? 1 : 0)
                                                            : Value.NULL)
                                            .toList())));
                    return sink.accept(new Batch(columns, batch.size()));
                };
    }
}
