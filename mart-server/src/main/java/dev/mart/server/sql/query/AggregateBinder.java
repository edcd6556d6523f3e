package dev.mart.server.sql.query;

import com.google.common.collect.Streams;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.engine.function.Coercions;
import dev.mart.server.sql.syntax.SortItem;
import dev.mart.server.sql.syntax.Term;
import dev.mart.server.sql.syntax.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds one call of an aggregate, with its DISTINCT, ORDER BY, FILTER and OVER. [AggregateFunctions] says how
/// each is written with the few aggregates that the engine has.
final class AggregateBinder {
    private static final int MAX_GROUPING_ARGUMENTS = 31;

    private final Scope scope;
    private final Term.Call call;
    private final Operators operators;
    private final List<Operand> arguments;
    private final List<Placeholders.Ordering> order = new ArrayList<>();
    private final @Nullable Expression filter;
    private WindowBinder.@Nullable Framed window;

    private AggregateBinder(Scope scope, Term.Call call) {
        this.scope = scope;
        this.call = call;
        operators = new Operators(scope.binding());
        // An aggregate among the arguments is reported as nested, wherever the call stands.
        Scope inner = scope.in(Clause.OUTPUT);
        arguments = new ArrayList<>(
                inner.bind(countsRow() ? withMarker(call.arguments().getFirst()) : call.arguments()));
        for (SortItem item : SortItem.flatten(call.order())) {
            Operand key = inner.bind(item.term());
            if (call.form() == Term.Call.Form.WITHIN_GROUP) {
                arguments.add(key);
            }
            order.add(new Placeholders.Ordering(scope.typing().any(key), item.descending(), item.nullsFirst()));
        }
        Term condition = call.filter();
        filter = condition == null
                ? null
                : scope.in(call.over() == null ? Clause.FILTER : Clause.WINDOW).condition(condition, "FILTER");
    }

    static Expression bind(Scope scope, Term.Call call) {
        Closure closure = scope.environment().closure();
        Runnable forget = closure == null ? () -> {} : closure.mark();
        AggregateBinder binder = new AggregateBinder(scope, call);
        // An aggregate of nothing but an outer query's columns is that query's aggregate.
        if (closure != null
                && call.over() == null
                && binder.reads(Expression.OuterRef.class)
                && !binder.reads(ColumnRef.class)) {
            forget.run();
            return closure.capture(closure.outer().bind(call).expression());
        }
        binder.checkForm();
        binder.checkPlace();
        Expression result = AggregateFunctions.bind(call.name().last(), binder);
        if (result == null) {
            throw CallBinder.undefined(call, binder.arguments);
        }
        return result;
    }

    static Expression bindGrouping(Scope scope, Term.Call call) {
        Closure closure = scope.environment().closure();
        if (closure != null
                && call.arguments().stream()
                        .allMatch(key -> key instanceof Term.Column column
                                && scope.names().field(column.name()).isEmpty())) {
            return closure.capture(closure.outer().bind(call).expression());
        }
        if (call.arguments().size() > MAX_GROUPING_ARGUMENTS) {
            throw SqlError.of(SqlState.TOO_MANY_ARGUMENTS, "GROUPING must have fewer than 32 arguments")
                    .at(call.position());
        }
        scope.clause().checkAllowsAggregate("grouping operations", call.position());
        List<Expression> keys =
                scope.bind(call.arguments()).stream().map(scope.typing()::any).toList();
        return scope.placeholders().add(new Placeholders.GroupingMask(keys), call.position());
    }

    /// Whether this is `count((a, b))`, whose arguments are then TRUE and the fields: a row is never NULL.
    boolean countsRow() {
        return call.name().last().equals("count")
                && call.arguments().size() == 1
                && call.arguments().getFirst() instanceof Term.Row;
    }

    private static List<Term> withMarker(Term row) {
        return Stream.concat(Stream.of(new Term.Truth(true, row.position())), Term.Row.flatten(row).stream())
                .toList();
    }

    /// The arguments, and after them those of WITHIN GROUP.
    List<Operand> arguments() {
        return arguments;
    }

    /// The arguments as `types`, or null if they are not that many or cannot all be cast implicitly.
    @Nullable
    List<Expression> argumentsAs(SqlType... types) {
        if (arguments.size() != types.length
                || !IntStream.range(0, types.length)
                        .allMatch(i -> Typing.allows(arguments.get(i), types[i], Coercions.Context.IMPLICIT))) {
            return null;
        }
        return IntStream.range(0, types.length)
                .mapToObj(i -> scope.typing().convert(arguments.get(i), types[i]))
                .toList();
    }

    /// The one argument, of any type; null if there is not exactly one.
    @Nullable
    Expression onlyArgument() {
        return arguments.size() == 1 ? scope.typing().any(arguments.getFirst()) : null;
    }

    /// As [#onlyArgument], for an aggregate whose overloads leave an untyped argument in doubt.
    @Nullable
    Expression typedArgument() {
        if (arguments.size() == 1 && arguments.getFirst().untyped()) {
            throw CallBinder.ambiguous(call, arguments);
        }
        return onlyArgument();
    }

    boolean isDistinct() {
        return call.form() == Term.Call.Form.DISTINCT;
    }

    /// A scalar function or an operator, comparisons included.
    Expression call(String function, Expression... operands) {
        return operators.call(function, operands);
    }

    Expression cast(Expression value, SqlType type) {
        return scope.typing().cast(value, type);
    }

    /// The result of one of the engine's aggregates, over the rows that this call is for.
    Expression aggregate(AggregateCall.Kind kind, SqlType type, Expression... inputs) {
        List<Expression> values = new ArrayList<>(List.of(inputs));
        if (filter != null) {
            if (values.isEmpty()) {
                values.add(Expression.TRUE);
            }
            // Each input is masked, so that none is computed, and perhaps fails, for a row that is left out.
            values.replaceAll(this::masked);
        }
        if (window != null) {
            List<Integer> places = IntStream.range(0, values.size()).boxed().toList();
            AggregateCall aggregate = new AggregateCall(
                    kind, places, false, new Column(call.name().last(), type));
            return scope.placeholders()
                    .add(
                            new Placeholders.Windowed(
                                    window.over(), values, new WindowCall.Aggregated(aggregate, window.frame())),
                            call.position());
        }
        boolean distinct = isDistinct() && kind != AggregateCall.Kind.MIN && kind != AggregateCall.Kind.MAX;
        return scope.placeholders()
                .add(
                        new Placeholders.Aggregated(kind, values, distinct, orderFor(kind, values), type),
                        call.position());
    }

    /// The argument of an ordered-set aggregate that is the same for a whole group, such as a percentile's
    /// fraction.
    Expression direct(Expression argument) {
        scope.placeholders().requireGrouped(argument);
        return argument;
    }

    private Expression masked(Expression value) {
        return filter == null ? value : Steps.choose(filter, value, Constants.nullOf(value.type()));
    }

    private List<Placeholders.Ordering> orderFor(AggregateCall.Kind kind, List<Expression> values) {
        if (call.form() == Term.Call.Form.WITHIN_GROUP) {
            return List.of(new Placeholders.Ordering(
                    values.getFirst(),
                    order.getFirst().descending(),
                    order.getFirst().nullsFirst()));
        }
        if (kind == AggregateCall.Kind.STRING_AGG && isDistinct() && order.isEmpty()) {
            // PostgreSQL finds the distinct values by sorting, and queries have come to rely on that.
            return List.of(new Placeholders.Ordering(values.getFirst(), false, false));
        }
        return kind != AggregateCall.Kind.STRING_AGG
                ? List.of()
                : order.stream()
                        .map(key -> new Placeholders.Ordering(masked(key.value()), key.descending(), key.nullsFirst()))
                        .toList();
    }

    private Stream<Expression> inputs() {
        return Streams.concat(
                arguments.stream().map(Operand::expression),
                order.stream().map(Placeholders.Ordering::value),
                Stream.ofNullable(filter));
    }

    private boolean reads(Class<? extends Expression> kind) {
        return inputs().anyMatch(input -> Expressions.anyMatch(input, kind::isInstance));
    }

    private void checkForm() {
        String name = call.name().last();
        boolean orderedSet = AggregateFunctions.isOrderedSet(name);
        if (orderedSet != (call.form() == Term.Call.Form.WITHIN_GROUP)) {
            throw (orderedSet && arguments.size() == (name.equals("mode") ? 1 : 2)
                            ? SqlError.of(
                                    SqlState.WRONG_OBJECT_TYPE,
                                    "WITHIN GROUP is required for ordered-set aggregate %s",
                                    name)
                            : !orderedSet && arguments.size() == 1
                                    ? SqlError.of(
                                            SqlState.WRONG_OBJECT_TYPE,
                                            "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP",
                                            name)
                                    : CallBinder.undefined(call, arguments))
                    .at(call.position());
        }
        if (name.equals("count") && arguments.isEmpty() && call.form() != Term.Call.Form.STAR) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "count(*) must be used to call a parameterless aggregate function")
                    .at(call.position());
        }
        for (int i = 0; call.form() == Term.Call.Form.DISTINCT && i < order.size(); i++) {
            if (arguments.stream()
                    .map(Operand::expression)
                    .noneMatch(order.get(i).value()::equals)) {
                throw SqlError.of(
                                SqlState.INVALID_COLUMN_REFERENCE,
                                "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
                        .at(SortItem.flatten(call.order()).get(i).term().start());
            }
        }
    }

    private void checkPlace() {
        WindowSpec over = call.over();
        if (over != null) {
            window = new WindowBinder(scope).over(call, over, inputs().toList());
            return;
        }
        inputs().forEach(input -> scope.placeholders().forEachIn(input, (inner, position) -> {
            throw (switch (inner) {
                        case Placeholders.Aggregated _, Placeholders.GroupingMask _ ->
                            SqlError.of(SqlState.GROUPING_ERROR, "aggregate function calls cannot be nested");
                        case Placeholders.Windowed _ ->
                            SqlError.of(
                                    SqlState.GROUPING_ERROR,
                                    "aggregate function calls cannot contain window function calls");
                        case Placeholders.Generated _ ->
                            SqlError.of(
                                    SqlState.FEATURE_NOT_SUPPORTED,
                                    "aggregate function calls cannot contain set-returning function calls");
                    })
                    .at(position);
        }));
        scope.clause().checkAllowsAggregate("aggregate functions", call.position());
    }
}
