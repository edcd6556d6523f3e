package dev.mart.engine.expression;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.And;
import dev.mart.common.plan.Expression.Call;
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
import dev.mart.common.plan.Expression.When;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.Value;
import dev.mart.engine.testing.RandomBatches;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/// Evaluates an expression for one row of boxed values, straight from SQL's rules and without the engine's help.
/// Overflow of a BIGINT throws [ArithmeticException].
record PlainEvaluator(List<Value> row) {
    private static final Comparator<List<Value>> ORDER =
            RandomBatches.plainOrder(List.of(new Sort.Key(0, false, false)));

    Value evaluate(Expression expression) {
        return switch (expression) {
            case ColumnRef column -> row.get(column.index());
            case Constant constant -> constant.value();
            case Cast cast ->
                evaluate(cast.operand()) instanceof Value.Int64(long value)
                        ? Value.of(BigDecimal.valueOf(value))
                        : Value.NULL;
            case Call call ->
                arithmetic(
                        call.function(),
                        evaluate(call.arguments().getFirst()),
                        evaluate(call.arguments().getLast()));
            case Comparison(var operator, var left, var right) -> compare(operator, evaluate(left), evaluate(right));
            case In in -> {
                Value operand = evaluate(in.operand());
                yield connect(
                        in.candidates(),
                        candidate -> compare(ComparisonOperator.EQUAL, operand, evaluate(candidate)),
                        true);
            }
            case And and -> connect(and.operands(), this::evaluate, false);
            case Or or -> connect(or.operands(), this::evaluate, true);
            case Not not ->
                evaluate(not.operand()) instanceof Value.Int64(long value) ? Value.of(1 - value) : Value.NULL;
            case IsNull isNull -> truth(evaluate(isNull.operand()).equals(Value.NULL));
            case Case choice ->
                evaluate(choice.whens().stream()
                        .filter(when -> evaluate(when.condition()).equals(Value.TRUE))
                        .findFirst()
                        .map(When::result)
                        .orElse(choice.otherwise()));
            case Coalesce coalesce ->
                coalesce.operands().stream()
                        .map(this::evaluate)
                        .filter(value -> !value.equals(Value.NULL))
                        .findFirst()
                        .orElse(Value.NULL);
            default -> throw new IllegalArgumentException(expression.toString());
        };
    }

    private static Value arithmetic(String operator, Value left, Value right) {
        if (left.equals(Value.NULL) || right.equals(Value.NULL)) {
            return Value.NULL;
        }
        BigDecimal result = switch (operator) {
            case "+" -> number(left).add(number(right));
            case "-" -> number(left).subtract(number(right));
            default -> number(left).multiply(number(right));
        };
        return left instanceof Value.Int64 ? Value.of(result.longValueExact()) : Value.of(result);
    }

    private static BigDecimal number(Value value) {
        return value instanceof Value.Int64(long integer)
                ? BigDecimal.valueOf(integer)
                : ((Value.Decimal) value).value();
    }

    private static Value compare(ComparisonOperator operator, Value left, Value right) {
        boolean unknown =
                operator != ComparisonOperator.NOT_DISTINCT && (left.equals(Value.NULL) || right.equals(Value.NULL));
        return unknown ? Value.NULL : truth(operator.holds(ORDER.compare(List.of(left), List.of(right))));
    }

    private static Value connect(List<Expression> operands, Function<Expression, Value> evaluate, boolean deciding) {
        Value result = truth(!deciding);
        for (Expression operand : operands) {
            Value value = evaluate.apply(operand);
            if (value.equals(truth(deciding))) {
                return value;
            }
            result = value.equals(Value.NULL) ? value : result;
        }
        return result;
    }

    private static Value truth(boolean holds) {
        return holds ? Value.TRUE : Value.FALSE;
    }
}
