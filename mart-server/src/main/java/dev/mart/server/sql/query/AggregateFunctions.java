package dev.mart.server.sql.query;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.mart.common.error.SqlError;
import dev.mart.common.plan.AggregateCall.Kind;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// PostgreSQL's aggregates, written with the engine's.
final class AggregateFunctions {
    /// Gives null if the aggregate does not take the call's arguments.
    interface Definition {
        @Nullable
        Expression bind(AggregateBinder call);
    }

    private static final ImmutableMap<String, Definition> DEFINITIONS = ImmutableMap.<String, Definition>builder()
            .put("count", AggregateFunctions::count)
            .put("sum", AggregateFunctions::sum)
            .put("avg", AggregateFunctions::average)
            .put("min", call -> extreme(call, Kind.MIN))
            .put("max", call -> extreme(call, Kind.MAX))
            .put("bool_and", call -> logical(call, Kind.MIN))
            .put("every", call -> logical(call, Kind.MIN))
            .put("bool_or", call -> logical(call, Kind.MAX))
            .put("string_agg", AggregateFunctions::concatenation)
            .put("array_agg", AggregateFunctions::array)
            .put("approx_count_distinct", AggregateFunctions::approximateCount)
            .put("percentile_cont", AggregateFunctions::continuousPercentile)
            .put("percentile_disc", AggregateFunctions::discretePercentile)
            .put("mode", AggregateFunctions::mode)
            .putAll(StatisticalAggregates.DEFINITIONS)
            .buildOrThrow();

    private static final ImmutableSet<String> UNSUPPORTED = ImmutableSet.of(
            "bit_and", "bit_or", "bit_xor", "json_agg", "json_object_agg", "jsonb_agg", "jsonb_object_agg", "xmlagg");

    private AggregateFunctions() {}

    static boolean exists(String name) {
        return DEFINITIONS.containsKey(name) || UNSUPPORTED.contains(name);
    }

    static boolean isOrderedSet(String name) {
        return name.startsWith("percentile_") || name.equals("mode");
    }

    static @Nullable Expression bind(String name, AggregateBinder call) {
        Definition definition = DEFINITIONS.get(name);
        if (definition == null) {
            throw SqlError.unsupported("aggregate " + name);
        }
        return definition.bind(call);
    }

    private static @Nullable Expression count(AggregateBinder call) {
        if (call.arguments().isEmpty()) {
            return call.aggregate(Kind.COUNT, SqlType.BIGINT);
        }
        if (call.countsRow()) {
            return call.aggregate(
                    Kind.COUNT,
                    SqlType.BIGINT,
                    call.arguments().stream().map(Operand::expression).toArray(Expression[]::new));
        }
        Expression value = call.onlyArgument();
        return value == null ? null : call.aggregate(Kind.COUNT, SqlType.BIGINT, value);
    }

    private static @Nullable Expression sum(AggregateBinder call) {
        Expression value = call.typedArgument();
        if (value == null) {
            return null;
        }
        return ZeroBranches.of(value)
                .filter(_ -> !call.isDistinct())
                .<Expression>map(parts -> new Expression.Coalesce(
                        List.of(
                                call.aggregate(Kind.SUM, SqlType.NUMERIC, parts.rest()),
                                call.aggregate(Kind.SUM, SqlType.NUMERIC, parts.zeros())),
                        SqlType.NUMERIC))
                .orElseGet(() -> sum(call, value));
    }

    private static @Nullable Expression sum(AggregateBinder call, Expression value) {
        return switch (value.type().kind()) {
            case SMALLINT, INTEGER -> call.aggregate(Kind.SUM, SqlType.BIGINT, value);
            case BIGINT, DECIMAL -> call.aggregate(Kind.SUM, SqlType.NUMERIC, value);
            case REAL, DOUBLE -> call.aggregate(Kind.SUM, value.type(), value);
            case INTERVAL, TIME -> call.aggregate(Kind.SUM, SqlType.INTERVAL, call.cast(value, SqlType.INTERVAL));
            default -> null;
        };
    }

    /// The sum of no rows is NULL, so a count of zero never divides anything.
    private static @Nullable Expression average(AggregateBinder call) {
        Expression value = call.typedArgument();
        if (value == null) {
            return null;
        }
        Expression sum = value.type().kind() == TypeKind.REAL
                ? call.aggregate(Kind.SUM, SqlType.DOUBLE, value)
                : sum(call, value);
        if (sum == null) {
            return null;
        }
        Expression total = sum.type().kind().isInteger() ? call.cast(sum, SqlType.NUMERIC) : sum;
        return call.call("/", total, call.aggregate(Kind.COUNT, SqlType.BIGINT, value));
    }

    private static @Nullable Expression extreme(AggregateBinder call, Kind kind) {
        Expression value = call.onlyArgument();
        if (value == null || value.type().kind() == TypeKind.BOOLEAN) {
            return null;
        }
        return call.aggregate(
                kind,
                value.type().kind().isString()
                        ? SqlType.TEXT
                        : SqlType.of(value.type().kind()),
                value);
    }

    private static @Nullable Expression logical(AggregateBinder call, Kind kind) {
        List<Expression> values = call.argumentsAs(SqlType.BOOLEAN);
        return values == null ? null : call.aggregate(kind, SqlType.BOOLEAN, values.getFirst());
    }

    private static @Nullable Expression concatenation(AggregateBinder call) {
        List<Expression> values = call.argumentsAs(SqlType.TEXT, SqlType.TEXT);
        return values == null
                ? null
                : call.aggregate(Kind.STRING_AGG, SqlType.TEXT, values.getFirst(), values.getLast());
    }

    private static @Nullable Expression array(AggregateBinder call) {
        Expression value = call.typedArgument();
        if (value == null) {
            return null;
        }
        // Items sort as their values do, so DISTINCT gives the values in order.
        Expression items = call.aggregate(Kind.STRING_AGG, SqlType.TEXT, ArrayBinder.item(value), Constants.text(""));
        return ArrayBinder.ofItems(items, ArrayBinder.arrayOf(value.type()));
    }

    private static @Nullable Expression approximateCount(AggregateBinder call) {
        Expression value = call.onlyArgument();
        return value == null ? null : call.aggregate(Kind.APPROX_COUNT_DISTINCT, SqlType.BIGINT, value);
    }

    private static @Nullable Expression continuousPercentile(AggregateBinder call) {
        List<Expression> floats = call.argumentsAs(SqlType.DOUBLE, SqlType.DOUBLE);
        return percentile(
                call,
                Kind.PERCENTILE_CONT,
                floats != null ? floats : call.argumentsAs(SqlType.DOUBLE, SqlType.INTERVAL));
    }

    private static @Nullable Expression discretePercentile(AggregateBinder call) {
        SqlType type = call.arguments().getLast().expression().type();
        return percentile(call, Kind.PERCENTILE_DISC, call.argumentsAs(SqlType.DOUBLE, type));
    }

    private static @Nullable Expression percentile(
            AggregateBinder call, Kind kind, @Nullable List<Expression> fractionAndValue) {
        if (fractionAndValue == null) {
            return null;
        }
        Expression value = fractionAndValue.getLast();
        return call.aggregate(kind, SqlType.of(value.type().kind()), value, call.direct(fractionAndValue.getFirst()));
    }

    private static @Nullable Expression mode(AggregateBinder call) {
        Expression value = call.onlyArgument();
        return value == null
                ? null
                : call.aggregate(Kind.MODE, SqlType.of(value.type().kind()), value);
    }
}
