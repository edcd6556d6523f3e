package dev.mart.server.planner.subquery;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.engine.function.Functions;
import java.util.List;
import java.util.stream.Stream;

/// Finds the averages in expressions over an aggregate, so that each is divided out once for its group and not for
/// every outer row. Unlike other divisions this is safe for groups that nobody asks for: where the count is 0 the sum
/// is NULL.
final class Averages {
    private Averages() {}

    static List<Expression> in(List<Expression> expressions, Aggregate aggregate) {
        return expressions.stream()
                .flatMap(expression -> isAverage(expression, aggregate)
                        ? Stream.of(expression)
                        : in(Expressions.operands(expression), aggregate).stream())
                .distinct()
                .toList();
    }

    private static boolean isAverage(Expression expression, Aggregate aggregate) {
        if (!(expression instanceof Expression.Call(var function, var operands, var _)) || !function.equals("/")) {
            return false;
        }
        int dividend = columnOf(operands.getFirst());
        int divisor = columnOf(operands.getLast());
        if (dividend < 0 || divisor < 0) {
            return false;
        }
        AggregateCall sum = aggregate.calls().get(dividend);
        AggregateCall count = aggregate.calls().get(divisor);
        return sum.kind() == AggregateCall.Kind.SUM
                && count.kind() == AggregateCall.Kind.COUNT
                && sum.arguments().equals(count.arguments());
    }

    /// The column that `operand` is, perhaps after a cast that cannot fail; else -1.
    private static int columnOf(Expression operand) {
        Expression uncast =
                operand instanceof Expression.Cast cast && !Functions.canFail(cast) ? cast.operand() : operand;
        return uncast instanceof ColumnRef column ? column.index() : -1;
    }
}
