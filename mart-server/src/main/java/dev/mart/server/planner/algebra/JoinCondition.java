package dev.mart.server.planner.algebra;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Join;
import dev.mart.engine.function.Functions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/// A join's condition, split into the equalities that a hash table can test and the `rest`.
public record JoinCondition(List<Join.Key> keys, List<Expression> rest) {
    /// The condition of a logical or a planned join.
    public static JoinCondition of(Join join) {
        if (join.strategy() != Join.Strategy.UNDECIDED) {
            return new JoinCondition(join.keys(), Expressions.conjuncts(join.condition()));
        }
        int leftWidth = Nodes.width(join.left());
        List<Join.Key> keys = new ArrayList<>();
        List<Expression> rest = new ArrayList<>();
        for (Expression conjunct : Expressions.conjuncts(join.condition())) {
            Optional<Comparison> equality = acrossSides(conjunct, leftWidth).filter(JoinCondition::isEquality);
            if (equality.orElse(null) instanceof Comparison(var operator, var left, var right)) {
                keys.add(new Join.Key(
                        left, Conditions.shift(right, -leftWidth), operator == ComparisonOperator.NOT_DISTINCT));
            } else {
                rest.add(conjunct);
            }
        }
        return new JoinCondition(keys, rest);
    }

    public static boolean isEquality(Comparison comparison) {
        return comparison.operator() == ComparisonOperator.EQUAL
                || comparison.operator() == ComparisonOperator.NOT_DISTINCT;
    }

    /// `conjunct` with the left side's operand first, if it compares something of one side with something of the
    /// other.
    public static Optional<Comparison> acrossSides(Expression conjunct, int leftWidth) {
        if (conjunct instanceof Comparison(var operator, var first, var second)
                && Functions.isDeterministic(conjunct)) {
            if (readsLeftOnly(first, leftWidth) && readsRightOnly(second, leftWidth)) {
                return Optional.of(new Comparison(operator, first, second));
            }
            if (readsLeftOnly(second, leftWidth) && readsRightOnly(first, leftWidth)) {
                return Optional.of(new Comparison(operator.mirrored(), second, first));
            }
        }
        return Optional.empty();
    }

    public static boolean readsLeftOnly(Expression expression, int leftWidth) {
        BitSet columns = Expressions.columnsOf(expression);
        return !columns.isEmpty() && columns.length() <= leftWidth;
    }

    public static boolean readsRightOnly(Expression expression, int leftWidth) {
        return Expressions.columnsOf(expression).nextSetBit(0) >= leftWidth;
    }
}
