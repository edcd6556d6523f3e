package dev.mart.server.planner.algebra;

import com.google.common.collect.Streams;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.WindowCall;
import java.util.List;
import java.util.function.UnaryOperator;

/// Rewrites the calls of aggregates and windows, and the sort keys that go with them.
public final class Calls {
    private Calls() {}

    /// The input columns that `call` reads.
    public static List<Integer> columnsOf(AggregateCall call) {
        return Nodes.concat(call.arguments(), columnsOf(call.order()));
    }

    public static List<Integer> columnsOf(List<Sort.Key> keys) {
        return keys.stream().map(Sort.Key::column).toList();
    }

    public static AggregateCall renumber(AggregateCall call, UnaryOperator<Integer> newIndex) {
        return new AggregateCall(
                call.kind(),
                call.arguments().stream().map(newIndex).toList(),
                call.distinct(),
                renumber(call.order(), newIndex),
                call.result());
    }

    public static WindowCall renumber(WindowCall call, UnaryOperator<Integer> newIndex) {
        return switch (call) {
            case WindowCall.Positional(var kind, var arguments, var frame, var result) ->
                new WindowCall.Positional(kind, arguments.stream().map(newIndex).toList(), frame, result);
            case WindowCall.Aggregated(var aggregate, var frame) ->
                new WindowCall.Aggregated(renumber(aggregate, newIndex), frame);
        };
    }

    public static List<Sort.Key> renumber(List<Sort.Key> keys, UnaryOperator<Integer> newIndex) {
        return keys.stream()
                .map(key -> new Sort.Key(newIndex.apply(key.column()), key.descending(), key.nullsFirst()))
                .toList();
    }

    /// The values of `calls`, given `results` that are NULL where there were no rows. A count of no rows is 0.
    public static List<Expression> zeroIfNoRows(List<AggregateCall> calls, List<Expression> results) {
        return Streams.zip(
                        calls.stream(),
                        results.stream(),
                        (call, result) -> call.kind() == AggregateCall.Kind.COUNT
                                        || call.kind() == AggregateCall.Kind.APPROX_COUNT_DISTINCT
                                ? Conditions.orElse(result, Conditions.bigint(0))
                                : result)
                .toList();
    }
}
