package dev.mart.engine.join;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.engine.scan.KeyFilter;
import java.util.List;
import java.util.function.IntUnaryOperator;

/// A join's filter on its way down to a scan, for one `column` of the plan node that it has reached.
public record PushedFilter(int column, KeyFilter filter) {
    /// The filters that apply to the input of a node that computes `outputs`.
    public static List<PushedFilter> below(List<PushedFilter> filters, List<Expression> outputs) {
        return below(filters, column -> outputs.get(column) instanceof ColumnRef source ? source.index() : -1);
    }

    /// The filters that apply to a node's input, given where each of the node's columns comes from: a column of the
    /// input, or a negative number for none.
    public static List<PushedFilter> below(List<PushedFilter> filters, IntUnaryOperator inputColumn) {
        return filters.stream()
                .map(pushed -> new PushedFilter(inputColumn.applyAsInt(pushed.column), pushed.filter))
                .filter(pushed -> pushed.column >= 0)
                .toList();
    }
}
