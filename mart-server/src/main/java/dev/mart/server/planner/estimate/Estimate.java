package dev.mart.server.planner.estimate;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Case;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.TypeKind;
import java.util.List;

/// The expected output of a plan node. It has at least one row, so that an empty table does not hide what else
/// differs between two plans.
public record Estimate(double rows, List<ColumnEstimate> columns) {
    /// Keeps the product of many tables finite.
    private static final double MAX_ROWS = 1e30;

    /// A function of a column, such as its year or its first letters, is taken to have no more values than this.
    private static final double FUNCTION_VALUES = 200;

    public Estimate {
        rows = bounded(rows);
        columns = List.copyOf(columns);
    }

    static double bounded(double rows) {
        return Math.clamp(rows, 1, MAX_ROWS);
    }

    /// The expected values of an expression over these rows.
    public ColumnEstimate of(Expression expression) {
        if (expression instanceof ColumnRef column) {
            return columns.get(column.index());
        }
        if (expression instanceof Cast cast) {
            ColumnEstimate operand = of(cast.operand());
            return Ranges.onOneScale(cast.type(), cast.operand().type())
                    ? operand
                    : new ColumnEstimate(
                            operand.distinct(), operand.population(), operand.nullFraction(), Double.NaN, Double.NaN);
        }
        if (expression.type().kind() == TypeKind.BOOLEAN) {
            return ColumnEstimate.ofDistinct(2);
        }
        if (expression instanceof Case choice) {
            return ColumnEstimate.ofDistinct(of(choice.otherwise()).distinct()
                    + choice.whens().stream()
                            .mapToDouble(when -> of(when.result()).distinct())
                            .sum());
        }
        double distinct = Expressions.operands(expression).stream()
                .mapToDouble(operand -> of(operand).distinct())
                .max()
                .orElse(1);
        boolean named = expression instanceof Expression.Call call
                && Character.isLetter(call.function().charAt(0));
        return ColumnEstimate.ofDistinct(named ? Math.min(distinct, FUNCTION_VALUES) : distinct);
    }

    Estimate select(List<Integer> indexes) {
        return new Estimate(rows, indexes.stream().map(columns::get).toList());
    }

    /// The expected number of groups, by the columns at `keys`.
    public double groups(List<Integer> keys) {
        double combinations = 1;
        for (int key : keys) {
            combinations *= columns.get(key).distinct();
        }
        return Math.min(rows, combinations);
    }
}
