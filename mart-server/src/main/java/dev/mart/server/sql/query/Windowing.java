package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Series;
import dev.mart.common.plan.Window;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Column;
import dev.mart.engine.function.Functions;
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
        if (series.isEmpty()) {
            return plan;
        }
        Placeholders.Generated first = series.getFirst();
        Column result = new Column("generate_series", first.type());
        Expression value = new ColumnRef(plan.columns().size(), first.type());
        if (series.size() == 1) {
            results.put(first, value);
            return new Series(
                    plan,
                    rewrite(first.start()),
                    rewrite(first.stop()),
                    rewrite(first.step()),
                    first.timeZone(),
                    result);
        }
        Expression one = Constants.integer(1);
        if (!series.stream()
                .allMatch(each -> each.start().equals(one)
                        && each.step().equals(one)
                        && Functions.isDeterministic(each.stop()))) {
            throw SqlError.unsupported("this set-returning function beside another")
                    .hint("Make each an item of FROM.");
        }
        // They advance together until the longest ends, and those that end sooner go on as NULL.
        List<Expression> stops =
                series.stream().map(each -> rewrite(each.stop())).toList();
        for (int i = 0; i < stops.size(); i++) {
            Expression running = new Expression.Comparison(ComparisonOperator.LESS_OR_EQUAL, value, stops.get(i));
            results.put(series.get(i), Steps.choose(running, value, Constants.nullOf(value.type())));
        }
        return new Series(plan, one, new Expression.Call("greatest", stops, value.type()), one, null, result);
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
