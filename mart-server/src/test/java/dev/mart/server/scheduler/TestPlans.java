package dev.mart.server.scheduler;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import java.util.List;

/// Builds small physical plans over BIGINT columns.
final class TestPlans {
    private TestPlans() {}

    static Exchange gather(PlanNode input) {
        return new Exchange(Exchange.Kind.GATHER, input, List.of());
    }

    static Exchange broadcast(PlanNode input) {
        return new Exchange(Exchange.Kind.BROADCAST, input, List.of());
    }

    static Exchange repartition(PlanNode input, int key) {
        return new Exchange(Exchange.Kind.REPARTITION, input, List.of(key));
    }

    static Join join(Join.Kind kind, Join.Strategy strategy, PlanNode left, int leftKey, PlanNode right, int rightKey) {
        return new Join(
                kind,
                strategy,
                left,
                right,
                List.of(new Join.Key(column(leftKey), column(rightKey), false)),
                Expression.TRUE);
    }

    static Join mapSide(PlanNode left, int leftKey, PlanNode right) {
        return join(Join.Kind.INNER, Join.Strategy.MAP_SIDE, left, leftKey, right, 0);
    }

    static Join cross(PlanNode left, PlanNode right) {
        return new Join(Join.Kind.INNER, Join.Strategy.MAP_SIDE, left, right, List.of(), Expression.TRUE);
    }

    /// One row: the count of the workers' rows, and the sum of one of their columns.
    static PlanNode countAndSum(PlanNode input, int column) {
        var partial = new Aggregate(
                input, List.of(), List.of(call(AggregateCall.Kind.COUNT), call(AggregateCall.Kind.SUM, column)));
        return new Aggregate(
                gather(partial), List.of(), List.of(call(AggregateCall.Kind.SUM, 0), call(AggregateCall.Kind.SUM, 1)));
    }

    static Limit limit(PlanNode input, long count) {
        return new Limit(input, new Expression.Constant(Value.NULL, SqlType.BIGINT), constant(count), false);
    }

    static Expression column(int index) {
        return new Expression.ColumnRef(index, SqlType.BIGINT);
    }

    static Expression constant(long value) {
        return new Expression.Constant(Value.of(value), SqlType.BIGINT);
    }

    private static AggregateCall call(AggregateCall.Kind kind, Integer... arguments) {
        return new AggregateCall(kind, List.of(arguments), false, new Column("total", SqlType.BIGINT));
    }
}
