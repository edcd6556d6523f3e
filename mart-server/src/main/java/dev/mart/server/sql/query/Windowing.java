package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Series;
import dev.mart.common.plan.Window;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// Builds the plan nodes for a query's window functions and series, which see its rows after any grouping.
final class Windowing {
    private final Placeholders placeholders;
    private final UnaryOperator<Expression> regroup;
    private final Map<Placeholders.Pending, Expression> results = new HashMap<>();

    /// `regroup` rewrites an expression over the rows of FROM for the input of [#plan].
    Windowing(Placeholders placeholders, UnaryOperator<Expression> regroup) {
        this.placeholders = placeholders;
        this.regroup = regroup;
    }

    PlanNode plan(PlanNode input) {
        List<Placeholders.Windowed> calls = placeholders.all(Placeholders.Windowed.class);
        PlanNode plan = calls.isEmpty() ? input : planWindows(input, calls);
        List<Placeholders.Generated> series = placeholders.all(Placeholders.Generated.class);
        if (series.size() > 1) {
            throw SqlError.unsupported("more than one set-returning function at a time")
                    .hint("Make each an item of FROM.");
        }
        for (Placeholders.Generated generated : series) {
            results.put(generated, new ColumnRef(plan.columns().size(), generated.type()));
            plan = new Series(
                    plan,
                    rewrite(generated.start()),
                    rewrite(generated.stop()),
                    rewrite(generated.step()),
                    generated.timeZone(),
                    new Column("generate_series", generated.type()));
        }
        return plan;
    }

    Expression rewrite(Expression expression) {
        Expression regrouped = regroup.apply(expression);
        return results.isEmpty() ? regrouped : placeholders.fill(regrouped, results);
    }

    private PlanNode planWindows(PlanNode input, List<Placeholders.Windowed> calls) {
        Numbering<Expression> columns = new Numbering<>();
        Steps.references(input).forEach(columns::add);
        Map<Placeholders.Over, List<Placeholders.Windowed>> windows = new LinkedHashMap<>();
        for (Placeholders.Windowed call : calls) {
            call.inputs().forEach(value -> columns.numberOf(regroup.apply(value)));
            windows.computeIfAbsent(call.over(), _ -> new ArrayList<>()).add(call);
        }
        Function<Expression, Integer> place = value -> columns.find(regroup.apply(value));
        PlanNode plan = Steps.compute(input, columns.items());
        int width = columns.items().size();
        for (var window : windows.entrySet()) {
            List<WindowCall> placed = new ArrayList<>();
            for (Placeholders.Windowed call : window.getValue()) {
                placed.add(withArguments(
                        call.call(), call.arguments().stream().map(place).toList()));
                results.put(call, new ColumnRef(width++, call.type()));
            }
            Placeholders.Over over = window.getKey();
            plan = new Window(
                    plan,
                    over.partition().stream().map(place).toList(),
                    over.order().stream()
                            .map(key -> key.on(place.apply(key.value())))
                            .toList(),
                    placed);
        }
        return plan;
    }

    private static WindowCall withArguments(WindowCall call, List<Integer> arguments) {
        return switch (call) {
            case WindowCall.Positional positional ->
                new WindowCall.Positional(positional.kind(), arguments, call.frame(), call.result());
            case WindowCall.Aggregated aggregated ->
                new WindowCall.Aggregated(
                        new AggregateCall(aggregated.call().kind(), arguments, false, call.result()), call.frame());
        };
    }
}
