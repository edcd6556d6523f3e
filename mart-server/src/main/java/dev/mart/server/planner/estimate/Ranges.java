package dev.mart.server.planner.estimate;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import java.math.BigDecimal;

/// Works out what comparisons with constants leave of a column, taking its values to be spread evenly.
final class Ranges {
    /// The share of rows that one inequality keeps when the column's range is not known.
    static final double UNKNOWN_INEQUALITY = 1.0 / 3;

    private Ranges() {}

    /// Whether values of the two types are held as the same numbers.
    static boolean onOneScale(SqlType first, SqlType second) {
        return first.kind() == second.kind() || (isNumber(first) && isNumber(second));
    }

    /// The value of a constant as statistics hold it. It is NaN for anything else, and for a type that they have no
    /// range for.
    static double numberOf(Expression folded) {
        return switch (folded instanceof Constant constant ? constant.value() : Value.NULL) {
            case Value.Int64(long number) -> (double) number;
            case Value.Float64(double number) -> number;
            case Value.Decimal(BigDecimal number) -> number.doubleValue();
            case Value.Null _, Value.Text _, Value.Interval _ -> Double.NaN;
        };
    }

    /// The values of `column` for which `value operator bound` holds, where the operator is an inequality.
    static ColumnEstimate keep(ColumnEstimate column, ComparisonOperator operator, double bound) {
        if (!column.hasRange() || Double.isNaN(bound)) {
            return column.narrowedTo(column.distinct() * UNKNOWN_INEQUALITY);
        }
        // Each value owns one step of the range, so that a bound which lets in a single value keeps its share.
        double step = (column.max() - column.min()) / Math.max(1, column.distinct() - 1);
        double gap = operator.holds(0) ? 0 : step;
        double min = operator.holds(1) ? Math.max(column.min(), bound + gap) : column.min();
        double max = operator.holds(-1) ? Math.min(column.max(), bound - gap) : column.max();
        if (!(min <= max)) {
            return column.narrowedTo(1);
        }
        return column.narrowedTo(step > 0 && Double.isFinite(step) ? (max - min) / step + 1 : 1, min, max);
    }

    private static boolean isNumber(SqlType type) {
        return type.kind().isInteger() || type.layout() == Layout.DECIMAL || type.layout() == Layout.DOUBLE;
    }
}
