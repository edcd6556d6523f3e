package dev.mart.common.plan;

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
import dev.mart.common.plan.Expression.Parameter;
import dev.mart.common.plan.Expression.When;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// Walks and rewrites expression trees.
public final class Expressions {
    private Expressions() {}

    /// A copy of `expression` with `rewrite` applied to each direct operand, in evaluation order.
    public static Expression mapOperands(Expression expression, UnaryOperator<Expression> rewrite) {
        return switch (expression) {
            case ColumnRef _, Constant _, Parameter _, Expression.OuterRef _ -> expression;
            case Call call -> new Call(call.function(), map(call.arguments(), rewrite), call.type());
            case Cast cast -> new Cast(rewrite.apply(cast.operand()), cast.type(), cast.explicit());
            case Comparison(var operator, var left, var right) ->
                new Comparison(operator, rewrite.apply(left), rewrite.apply(right));
            case In in -> new In(rewrite.apply(in.operand()), map(in.candidates(), rewrite));
            case And and -> new And(map(and.operands(), rewrite));
            case Or or -> new Or(map(or.operands(), rewrite));
            case Not not -> new Not(rewrite.apply(not.operand()));
            case IsNull isNull -> new IsNull(rewrite.apply(isNull.operand()));
            case Case(var whens, var otherwise, var type) ->
                new Case(
                        whens.stream()
                                .map(when -> new When(rewrite.apply(when.condition()), rewrite.apply(when.result())))
                                .toList(),
                        rewrite.apply(otherwise),
                        type);
            case Coalesce coalesce -> new Coalesce(map(coalesce.operands(), rewrite), coalesce.type());
            case Expression.Subquery(var kind, var plan, var arguments, var operands, var operator, var type) ->
                new Expression.Subquery(kind, plan, map(arguments, rewrite), map(operands, rewrite), operator, type);
        };
    }

    /// The direct operands, in evaluation order.
    public static List<Expression> operands(Expression expression) {
        List<Expression> operands = new ArrayList<>();
        var _ = mapOperands(expression, operand -> {
            operands.add(operand);
            return operand;
        });
        return operands;
    }

    /// Whether `test` holds for `expression` or for anything in it. The plans of subqueries are not entered.
    public static boolean anyMatch(Expression expression, Predicate<Expression> test) {
        return test.test(expression) || operands(expression).stream().anyMatch(operand -> anyMatch(operand, test));
    }

    /// A copy of `expression` with each column reference replaced.
    public static Expression mapColumns(Expression expression, Function<ColumnRef, Expression> replacement) {
        return expression instanceof ColumnRef column
                ? replacement.apply(column)
                : mapOperands(expression, operand -> mapColumns(operand, replacement));
    }

    /// A copy of `expression` for rows that have only the `columns` of its own, in that order.
    public static Expression narrow(Expression expression, List<Integer> columns) {
        return mapColumns(expression, column -> new ColumnRef(columns.indexOf(column.index()), column.type()));
    }

    /// The indexes of the columns that `expression` reads.
    public static BitSet columnsOf(Expression expression) {
        BitSet columns = new BitSet();
        var _ = mapColumns(expression, column -> {
            columns.set(column.index());
            return column;
        });
        return columns;
    }

    /// The conditions that must all be true for `condition` to be true; none for [Expression#TRUE].
    public static List<Expression> conjuncts(Expression condition) {
        if (condition instanceof And and) {
            return and.operands().stream()
                    .flatMap(operand -> conjuncts(operand).stream())
                    .toList();
        }
        return condition.equals(Expression.TRUE) ? List.of() : List.of(condition);
    }

    /// The inverse of [#conjuncts].
    public static Expression allOf(List<Expression> conditions) {
        return switch (conditions.size()) {
            case 0 -> Expression.TRUE;
            case 1 -> conditions.getFirst();
            default -> new And(conditions);
        };
    }

    /// A loop, as a stream would take several stack frames for each level of a deep expression.
    private static List<Expression> map(List<Expression> expressions, UnaryOperator<Expression> rewrite) {
        Expression[] mapped = new Expression[expressions.size()];
        for (int i = 0; i < mapped.length; i++) {
            mapped[i] = rewrite.apply(expressions.get(i));
        }
        return List.of(mapped);
    }
}
