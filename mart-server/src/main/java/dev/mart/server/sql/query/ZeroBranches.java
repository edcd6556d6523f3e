package dev.mart.server.sql.query;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Case;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.Coalesce;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.When;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Functions;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// A decimal such as `CASE WHEN paid THEN price ELSE 0 END`, taken apart for summing. Its zeros have another scale than
/// its prices, and mixed scales cannot be held in 64 bits. The zeros only matter where there is nothing else to sum.
///
/// @param rest the value, with NULL for each zero
/// @param zeros zero at least where the value is, and NULL where the value is
record ZeroBranches(Expression rest, Expression zeros) {
    private static final Expression NULL = new Constant(Value.NULL, SqlType.NUMERIC);

    static Optional<ZeroBranches> of(Expression value) {
        if (value.type().kind() != TypeKind.DECIMAL || !Functions.isDeterministic(value)) {
            return Optional.empty();
        }
        return switch (value) {
            case Coalesce(List<Expression> operands, SqlType _)
            when operands.size() == 2 && isZero(operands.getLast()) ->
                Optional.of(new ZeroBranches(operands.getFirst(), operands.getLast()));
            case Case choice
            when isZero(choice.otherwise()) || choice.whens().stream().anyMatch(when -> isZero(when.result())) ->
                Optional.of(new ZeroBranches(
                        mapResults(choice, result -> isZero(result) ? NULL : result),
                        mapResults(choice, result -> isZero(result) ? result : NULL)));
            default -> Optional.empty();
        };
    }

    private static Expression mapResults(Case choice, UnaryOperator<Expression> change) {
        return new Case(
                choice.whens().stream()
                        .map(when -> new When(when.condition(), change.apply(when.result())))
                        .toList(),
                change.apply(choice.otherwise()),
                choice.type());
    }

    private static boolean isZero(Expression expression) {
        return expression instanceof Cast cast
                ? cast.type().equals(SqlType.NUMERIC) && isZero(cast.operand())
                : expression instanceof Constant constant
                        && (constant.value().equals(Value.of(0))
                                || constant.value().equals(Value.of(BigDecimal.ZERO)));
    }
}
