package dev.mart.server.planner.explain;

import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.And;
import dev.mart.common.plan.Expression.Case;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.Coalesce;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.In;
import dev.mart.common.plan.Expression.IsNull;
import dev.mart.common.plan.Expression.Not;
import dev.mart.common.plan.Expression.Or;
import dev.mart.common.plan.Expression.OuterRef;
import dev.mart.common.plan.Expression.Subquery;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.value.TextOutput;
import dev.mart.server.planner.algebra.Conditions;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/// Writes expressions much as they would be written in SQL, with the values of their parameters put in.
public final class SqlText {
    private static final int MAX_LISTED = 10;

    private final List<String> columns;
    private final List<Value> parameters;

    /// `columns` has the text of each column that the expressions read.
    SqlText(List<String> columns, List<Value> parameters) {
        this.columns = columns;
        this.parameters = parameters;
    }

    /// The text of an expression that reads no column or parameter, with none of it computed.
    public static String unfolded(Expression expression) {
        return new SqlText(List.of(), List.of()).write(expression);
    }

    String of(Expression expression) {
        return write(Conditions.folded(expression, parameters));
    }

    /// The text in a form that can stand next to any operator.
    String ofOperand(Expression expression) {
        return operand(Conditions.folded(expression, parameters));
    }

    private String write(Expression expression) {
        return switch (expression) {
            case ColumnRef column -> columns.get(column.index());
            case Constant(var value, var type) -> literal(value, type);
            case Expression.Parameter(int index, var type) -> literal(parameters.get(index), type);
            case Expression.Call(var name, var arguments, var _) -> {
                if (Character.isLetter(name.charAt(0))) {
                    yield name + "(" + list(arguments) + ")";
                }
                yield arguments.size() == 1 ? name + operand(arguments.getFirst()) : join(arguments, " " + name + " ");
            }
            case Cast cast -> operand(cast.operand()) + "::" + cast.type();
            case Comparison(var operator, var left, var right) ->
                join(List.of(left, right), " " + operator.symbol() + " ");
            case In in -> operand(in.operand()) + " IN (" + list(in.candidates()) + ")";
            case And and ->
                and.operands().stream()
                        .map(part -> part instanceof Or ? operand(part) : write(part))
                        .collect(Collectors.joining(" AND "));
            case Or or ->
                or.operands().stream()
                        .map(part -> part instanceof And ? operand(part) : write(part))
                        .collect(Collectors.joining(" OR "));
            case Not(IsNull(var tested)) -> operand(tested) + " IS NOT NULL";
            case Not not -> "NOT " + operand(not.operand());
            case IsNull isNull -> operand(isNull.operand()) + " IS NULL";
            case Case(var whens, var otherwise, var _) ->
                whens.stream()
                        .map(when -> "WHEN " + write(when.condition()) + " THEN " + write(when.result()))
                        .collect(Collectors.joining(" ", "CASE ", " ELSE " + write(otherwise) + " END"));
            case Coalesce coalesce -> "coalesce(" + list(coalesce.operands()) + ")";
            case Subquery _, OuterRef _ -> throw new IllegalArgumentException("a physical plan has no subqueries");
        };
    }

    private String operand(Expression expression) {
        boolean compound = expression instanceof Expression.Condition
                || (expression instanceof Expression.Call call
                        && !Character.isLetter(call.function().charAt(0)));
        return compound ? "(" + write(expression) + ")" : write(expression);
    }

    String columns(List<Integer> indexes) {
        return indexes.stream().map(columns::get).collect(Collectors.joining(", "));
    }

    String order(List<Sort.Key> keys) {
        return keys.stream()
                .map(key -> columns.get(key.column())
                        + (key.descending() ? " DESC" : "")
                        + (key.nullsFirst() == key.descending()
                                ? ""
                                : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
                .collect(Collectors.joining(", "));
    }

    String of(AggregateCall call) {
        return lowerCase(call.kind()) + "(" + (call.distinct() ? "DISTINCT " : "")
                + (call.arguments().isEmpty() ? "*" : columns(call.arguments()))
                + (call.order().isEmpty() ? "" : " ORDER BY " + order(call.order())) + ")";
    }

    String of(WindowCall call) {
        return switch (call) {
            case WindowCall.Positional positional ->
                lowerCase(positional.kind()) + "(" + columns(call.arguments()) + ")";
            case WindowCall.Aggregated aggregated -> of(aggregated.call());
        };
    }

    static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private String join(List<Expression> operands, String operator) {
        return operands.stream().map(this::operand).collect(Collectors.joining(operator));
    }

    private String list(List<Expression> expressions) {
        String listed = expressions.stream().limit(MAX_LISTED).map(this::write).collect(Collectors.joining(", "));
        return expressions.size() > MAX_LISTED
                ? listed + " and " + (expressions.size() - MAX_LISTED) + " more"
                : listed;
    }

    private static String literal(Value value, SqlType type) {
        if (value.equals(Value.NULL)) {
            return "NULL";
        }
        if (type.kind() == TypeKind.BOOLEAN) {
            return String.valueOf(value.equals(Value.TRUE));
        }
        String text = TextOutput.format(type, value);
        boolean number = type.kind().isInteger() || type.layout() == Layout.DECIMAL || type.layout() == Layout.DOUBLE;
        return number ? text : "'" + text.replace("'", "''") + "'";
    }
}
