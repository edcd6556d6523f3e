package dev.mart.server.planner.algebra;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.And;
import dev.mart.common.plan.Expression.Case;
import dev.mart.common.plan.Expression.Coalesce;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.In;
import dev.mart.common.plan.Expression.IsNull;
import dev.mart.common.plan.Expression.Not;
import dev.mart.common.plan.Expression.Or;
import dev.mart.common.plan.Expression.When;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.expression.ConstantFolder;
import dev.mart.engine.function.Functions;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/// Builds and tidies expressions. Nothing here changes a value, or which rows an operand that can fail gets to see.
public final class Conditions {
    public static final Expression FALSE = new Constant(Value.FALSE, SqlType.BOOLEAN);

    private Conditions() {}

    public static Expression nullOf(SqlType type) {
        return new Constant(Value.NULL, type);
    }

    public static boolean isNull(Expression expression) {
        return expression instanceof Constant constant && constant.value().equals(Value.NULL);
    }

    public static Expression bigint(long value) {
        return new Constant(Value.of(value), SqlType.BIGINT);
    }

    public static Expression equal(Expression left, Expression right) {
        return new Comparison(ComparisonOperator.EQUAL, left, right);
    }

    public static Expression isNotNull(Expression operand) {
        return new Not(new IsNull(operand));
    }

    /// Whether equality between the types is the same as within each, so that it is transitive.
    public static boolean compareAlike(SqlType left, SqlType right) {
        return left.kind() == right.kind()
                || (left.kind().isInteger() && right.kind().isInteger());
    }

    public static Expression orElse(Expression value, Expression ifNull) {
        return new Coalesce(List.of(value, ifNull), value.type());
    }

    /// `value` where all `conditions` are true, and `otherwise` elsewhere.
    public static Expression when(List<Expression> conditions, Expression value, Expression otherwise) {
        return conditions.isEmpty()
                ? value
                : new Case(List.of(new When(Expressions.allOf(conditions), value)), otherwise, value.type());
    }

    /// `expression` as the engine will see it, with the parameters put in and constants computed. Whether an
    /// error in one of those counts is for the run to decide.
    public static Expression folded(Expression expression, List<Value> parameters) {
        try {
            return ConstantFolder.fold(expression, parameters);
        } catch (SqlError _) {
            return expression;
        }
    }

    /// The number of operators and operands in `expressions`.
    public static int size(List<Expression> expressions) {
        return expressions.stream()
                .mapToInt(expression -> 1 + size(Expressions.operands(expression)))
                .sum();
    }

    public static boolean readsColumns(Expression expression) {
        return Expressions.anyMatch(expression, ColumnRef.class::isInstance);
    }

    /// Whether `expression` may be computed for any row, any number of times, without anyone noticing.
    public static boolean isHarmless(Expression expression) {
        return Functions.isDeterministic(expression) && !Functions.canFail(expression);
    }

    /// Whether equal values of `type` are the same in every way. `1.0` and `1.00` are not, nor are the two zeros.
    public static boolean equalMeansSame(SqlType type) {
        return switch (type.layout()) {
            case LONG, TEXT -> true;
            case DECIMAL -> type.scale() != SqlType.UNBOUNDED;
            case DOUBLE, INTERVAL -> false;
        };
    }

    public static Expression renumber(Expression expression, IntUnaryOperator newIndex) {
        return Expressions.mapColumns(
                expression, column -> new ColumnRef(newIndex.applyAsInt(column.index()), column.type()));
    }

    public static Expression shift(Expression expression, int distance) {
        return renumber(expression, index -> index + distance);
    }

    /// Puts `columns` in place of the references to them.
    public static Expression inline(Expression expression, List<Expression> columns) {
        return Expressions.mapColumns(expression, column -> columns.get(column.index()));
    }

    /// A join's condition as it must be once the join's inputs have changed places.
    public static Expression swapSides(Expression condition, int leftWidth, int rightWidth) {
        return renumber(condition, index -> index < leftWidth ? index + rightWidth : index - leftWidth);
    }

    /// The inverse of [#disjuncts]. Tests of one operand against several constants become one IN.
    public static Expression anyOf(List<Expression> alternatives) {
        if (alternatives.size() <= 1) {
            return alternatives.isEmpty() ? FALSE : alternatives.getFirst();
        }
        Set<Expression> operands = new HashSet<>();
        Set<Expression> candidates = new LinkedHashSet<>();
        for (Expression alternative : alternatives) {
            if (!(alternative instanceof Comparison(var operator, var operand, var candidate))
                    || operator != ComparisonOperator.EQUAL
                    || !(candidate instanceof Constant || candidate instanceof Expression.Parameter)
                    || !Functions.isDeterministic(operand)) {
                return new Or(alternatives);
            }
            operands.add(operand);
            candidates.add(candidate);
        }
        return operands.size() == 1
                ? new In(operands.iterator().next(), List.copyOf(candidates))
                : new Or(alternatives);
    }

    public static List<Expression> disjuncts(Expression condition) {
        return condition instanceof Or or
                ? or.operands().stream()
                        .flatMap(operand -> disjuncts(operand).stream())
                        .toList()
                : List.of(condition);
    }

    /// The conjuncts of `condition` in the form that later passes look for: NOT is pushed inwards, constants stand to
    /// the right of comparisons, and what all branches of an OR have in common is a conjunct of its own.
    public static List<Expression> normalize(Expression condition) {
        return Expressions.conjuncts(tidy(condition));
    }

    /// Puts the conjuncts that cannot fail first, so that they guard the others wherever they came from.
    public static List<Expression> harmlessFirst(List<Expression> conjuncts) {
        return conjuncts.stream()
                .sorted(Comparator.comparing(conjunct -> !isHarmless(conjunct)))
                .toList();
    }

    private static Expression tidy(Expression condition) {
        if (condition instanceof And and) {
            return Expressions.allOf(and.operands().stream()
                    .flatMap(operand -> normalize(operand).stream())
                    .toList());
        }
        if (condition instanceof Or) {
            return factor(
                    disjuncts(condition).stream().map(Conditions::normalize).toList());
        }
        if (condition instanceof Not(var operand)) {
            return negate(operand);
        }
        if (condition instanceof Comparison(var operator, var left, var right) && isBackwards(left, right)) {
            return new Comparison(operator.mirrored(), /* left= */ right, /* right= */ left);
        }
        return condition;
    }

    private static boolean isBackwards(Expression left, Expression right) {
        if (left instanceof ColumnRef first && right instanceof ColumnRef second) {
            return first.index() > second.index();
        }
        return !readsColumns(left) && readsColumns(right);
    }

    private static Expression negate(Expression condition) {
        if (condition instanceof Not(var operand)) {
            return tidy(operand);
        }
        if (condition instanceof And || condition instanceof Or) {
            List<Expression> negated = Expressions.operands(condition).stream()
                    .<Expression>map(Not::new)
                    .toList();
            return tidy(condition instanceof And ? new Or(negated) : new And(negated));
        }
        if (condition instanceof Comparison(var operator, var left, var right)) {
            return switch (operator) {
                case EQUAL -> tidy(new Comparison(ComparisonOperator.NOT_EQUAL, left, right));
                case NOT_EQUAL -> tidy(equal(left, right));
                case LESS -> tidy(new Comparison(ComparisonOperator.GREATER_OR_EQUAL, left, right));
                case LESS_OR_EQUAL -> tidy(new Comparison(ComparisonOperator.GREATER, left, right));
                case GREATER -> tidy(new Comparison(ComparisonOperator.LESS_OR_EQUAL, left, right));
                case GREATER_OR_EQUAL -> tidy(new Comparison(ComparisonOperator.LESS, left, right));
                case NOT_DISTINCT -> new Not(condition);
            };
        }
        return new Not(condition);
    }

    /// `(a AND b) OR (a AND c)` becomes `a AND (b OR c)`.
    private static Expression factor(List<List<Expression>> branches) {
        List<Expression> common = branches.getFirst().stream()
                .filter(conjunct ->
                        branches.stream().allMatch(branch -> branch.contains(conjunct)) && isHarmless(conjunct))
                .toList();
        List<Expression> rests = branches.stream()
                .map(branch -> Expressions.allOf(branch.stream()
                        .filter(conjunct -> !common.contains(conjunct))
                        .toList()))
                .flatMap(rest -> disjuncts(rest).stream())
                .toList();
        return Expressions.allOf(
                rests.contains(Expression.TRUE) ? common : Nodes.concat(common, List.of(anyOf(rests))));
    }
}
