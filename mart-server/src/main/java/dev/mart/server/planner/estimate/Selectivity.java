package dev.mart.server.planner.estimate;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.In;
import dev.mart.common.plan.Expression.IsNull;
import dev.mart.common.plan.Expression.Not;
import dev.mart.common.plan.Expression.Or;
import dev.mart.common.plan.Expressions;
import dev.mart.server.planner.algebra.Conditions;
import java.util.ArrayList;
import java.util.List;

/// Estimates what a folded condition leaves of its input. Conditions on different columns are taken to be
/// independent.
final class Selectivity {
    private static final double PATTERN = 0.05;
    private static final double UNKNOWN_NULLS = 0.05;
    private static final double UNKNOWN = 0.5;

    private Estimate input;
    private double kept = 1;

    private Selectivity(Estimate input) {
        this.input = input;
    }

    static Estimate filter(Estimate input, Expression condition) {
        Selectivity selectivity = new Selectivity(input);
        Expressions.conjuncts(condition).forEach(selectivity::apply);
        return new Estimate(input.rows() * selectivity.kept, selectivity.input.columns());
    }

    /// The share of rows for which `condition` is true.
    static double of(Estimate input, Expression condition) {
        Selectivity selectivity = new Selectivity(input);
        Expressions.conjuncts(condition).forEach(selectivity::apply);
        return selectivity.kept;
    }

    private void apply(Expression condition) {
        if (condition instanceof Comparison(var operator, var left, var right)) {
            compare(operator, left, right);
        } else if (condition instanceof In(var operand, var candidates)) {
            narrow(operand, input.of(operand).narrowedTo(candidates.size()));
        } else if (condition instanceof Not(IsNull(var operand))) {
            narrow(operand, input.of(operand).narrowedTo(Double.POSITIVE_INFINITY));
        } else if (condition instanceof Not(var operand)) {
            kept *= Math.max(PATTERN, 1 - of(input, operand));
        } else if (condition instanceof IsNull(var operand)) {
            double nulls = input.of(operand).nullFraction();
            kept *= nulls > 0 ? nulls : UNKNOWN_NULLS;
        } else if (condition instanceof Or(var operands)) {
            kept *= 1
                    - operands.stream()
                            .mapToDouble(operand -> 1 - of(input, operand))
                            .reduce(1, (a, b) -> a * b);
        } else if (condition instanceof Expression.Call call && call.function().contains("~")) {
            kept *= call.function().startsWith("!") ? 1 - PATTERN : PATTERN;
        } else {
            kept *= condition instanceof Constant ? 0 : UNKNOWN;
        }
    }

    private void compare(ComparisonOperator operator, Expression left, Expression right) {
        ColumnEstimate column = input.of(left);
        boolean constant = !Conditions.readsColumns(right);
        double equalShare = 1 / Math.max(column.distinct(), input.of(right).distinct());
        switch (operator) {
            case EQUAL, NOT_DISTINCT -> {
                if (constant) {
                    narrow(left, column.narrowedTo(1));
                } else {
                    kept *= equalShare;
                }
            }
            case NOT_EQUAL -> kept *= Math.max(UNKNOWN, 1 - equalShare);
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> {
                if (constant) {
                    narrow(left, Ranges.keep(column, operator, Ranges.numberOf(right)));
                } else {
                    kept *= Ranges.UNKNOWN_INEQUALITY;
                }
            }
        }
    }

    /// Keeps the rows whose `operand` is among `remaining`. Later conditions on the column start from those.
    private void narrow(Expression operand, ColumnEstimate remaining) {
        ColumnEstimate before = input.of(operand);
        kept *= (1 - before.nullFraction()) * remaining.distinct() / before.distinct();
        if (operand instanceof ColumnRef column) {
            List<ColumnEstimate> columns = new ArrayList<>(input.columns());
            columns.set(column.index(), remaining);
            input = new Estimate(input.rows(), columns);
        }
    }
}
