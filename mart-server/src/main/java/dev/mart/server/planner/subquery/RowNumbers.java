package dev.mart.server.planner.subquery;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Frame;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Window;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Nodes;
import java.util.List;

/// Does the work of a [Limit] with a window and a filter, for where it must apply to each outer row or has a
/// subquery.
final class RowNumbers {
    private RowNumbers() {}

    /// The rows of `input` that are within `offset` and `count` in their `partition`, in no particular order. The
    /// bounds may read the row.
    static PlanNode keep(
            PlanNode input, List<Integer> partition, List<Sort.Key> order, Expression offset, Expression count) {
        WindowCall rowNumber = new WindowCall.Positional(
                WindowCall.Kind.ROW_NUMBER, List.of(), Frame.DEFAULT, new Column("row_number", SqlType.BIGINT));
        PlanNode numbered = new Window(input, partition, order, List.of(rowNumber));
        Expression number = Nodes.columnsOf(numbered).getLast();
        if (Conditions.isNull(offset) && count instanceof Constant && !Conditions.isNull(count)) {
            return new Filter(numbered, new Comparison(ComparisonOperator.LESS_OR_EQUAL, number, count));
        }
        Expression skipped = Conditions.orElse(new Cast(offset, SqlType.BIGINT, false), Conditions.bigint(0));
        Expression rank = new Expression.Call("-", List.of(number, skipped), SqlType.BIGINT);
        return Nodes.filter(
                numbered,
                List.of(
                        new Comparison(ComparisonOperator.GREATER, number, skipped),
                        Conditions.orElse(
                                new Comparison(ComparisonOperator.LESS_OR_EQUAL, rank, count), Expression.TRUE)));
    }
}
