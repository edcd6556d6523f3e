package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds OFFSET, LIMIT and FETCH.
final class LimitBinder {
    private final Operators operators;
    private final Query query;
    private final Expression offset;
    private final Expression count;

    LimitBinder(Scope scope, Query query) {
        this.query = query;
        operators = new Operators(scope.binding());
        offset = bind(scope, query.offset(), Clause.OFFSET);
        count = bind(scope, query.limit(), Clause.LIMIT);
    }

    /// The result may have more columns after those of `input`.
    PlanNode sortAndLimit(PlanNode input, List<Sort.Key> order) {
        if (query.offset() == null && query.limit() == null) {
            return sort(input, order);
        }
        return query.withTies()
                ? sort(keepTies(input, order), order)
                : new Limit(sort(input, order), offset, count, false);
    }

    /// A row ties with the last one counted if it has no higher rank.
    private PlanNode keepTies(PlanNode input, List<Sort.Key> order) {
        if (query.limit() instanceof Term.Null) {
            throw SqlError.of(
                    SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE,
                    "row count cannot be null in FETCH FIRST ... WITH TIES clause");
        }
        PlanNode ranked = Steps.rank(input, List.of(), order, WindowCall.Kind.RANK, WindowCall.Kind.ROW_NUMBER);
        List<Expression> ranks = Steps.references(ranked).reversed();
        Expression number = ranks.get(0);
        Expression skipped = new Expression.Coalesce(
                List.of(offset, new Expression.Constant(Value.of(0), SqlType.BIGINT)), SqlType.BIGINT);
        Expression taken = operators.call("-", ranks.get(1), skipped);
        Expression withinCount = new Expression.Or(List.of(
                new Expression.IsNull(count),
                new Expression.And(List.of(
                        operators.call(">", count, Constants.integer(0)), operators.call("<=", taken, count)))));
        return new Filter(ranked, new Expression.And(List.of(operators.call(">", number, skipped), withinCount)));
    }

    private static PlanNode sort(PlanNode input, List<Sort.Key> order) {
        return order.isEmpty() ? input : new Sort(input, order);
    }

    private static Expression bind(Scope scope, @Nullable Term term, Clause clause) {
        if (term == null) {
            return Constants.nullOf(SqlType.BIGINT);
        }
        Operand operand = scope.in(clause).bindRepeated(term, 3);
        Expression bound = scope.typing().argument(operand, SqlType.BIGINT, clause.name());
        scope.checkReadsNoColumn(operand, clause.name());
        return bound;
    }
}
