package dev.mart.engine.expression;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.In;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Casts;
import dev.mart.engine.function.Functions;
import dev.mart.engine.value.DateTimes;
import dev.mart.engine.value.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;

/// Takes widening casts off the operands of comparisons, so that a scan sees a plain column against a constant and can
/// use its zone maps: `CAST(day AS timestamp) < '1998-09-02 12:00'` becomes `day <= '1998-09-02'`.
final class CastRemoval {
    /// Where a constant falls among the values of a narrower type: on `floor` if `exact`, else just above it.
    private record Place(Constant floor, boolean exact) {}

    private CastRemoval() {}

    static Expression apply(Expression expression) {
        return switch (expression) {
            case Comparison(var operator, var left, Constant right) -> withConstant(operator, bare(left), right);
            case Comparison(var operator, Constant left, var right) ->
                withConstant(operator.mirrored(), bare(right), left);
            case Comparison(var operator, var left, var right) -> new Comparison(operator, bare(left), bare(right));
            case In in -> new In(bare(in.operand()), in.candidates());
            default -> expression;
        };
    }

    private static Expression bare(Expression operand) {
        return operand instanceof Cast cast && Casts.changesNothing(cast) ? bare(cast.operand()) : operand;
    }

    private static Expression withConstant(ComparisonOperator operator, Expression operand, Constant constant) {
        Expression unchanged = new Comparison(operator, operand, constant);
        Expression narrow = switch (operand) {
            case Cast cast when cast.type().precision() == SqlType.UNBOUNDED -> cast.operand();
            default -> Functions.uncastInUtc(operand).orElse(operand);
        };
        return place(constant, narrow.type().kind())
                .map(place -> place.exact()
                        ? new Comparison(operator, narrow, place.floor())
                        : switch (operator) {
                            case LESS, LESS_OR_EQUAL ->
                                new Comparison(ComparisonOperator.LESS_OR_EQUAL, narrow, place.floor());
                            case GREATER, GREATER_OR_EQUAL ->
                                new Comparison(ComparisonOperator.GREATER, narrow, place.floor());
                            case EQUAL, NOT_EQUAL, NOT_DISTINCT -> unchanged;
                        })
                .orElse(unchanged);
    }

    private static Optional<Place> place(Constant constant, TypeKind narrow) {
        TypeKind wide = constant.type().kind();
        if (constant.value() instanceof Value.Int64(long micros)
                && (wide == TypeKind.TIMESTAMP || wide == TypeKind.TIMESTAMPTZ)) {
            if (narrow == TypeKind.DATE) {
                Constant day = new Constant(Value.of(DateTimes.dateOf(micros)), SqlType.DATE);
                return Optional.of(new Place(day, !DateTimes.isFinite(micros) || DateTimes.timeOf(micros) == 0));
            }
            if (narrow == TypeKind.TIMESTAMP) {
                return Optional.of(new Place(new Constant(constant.value(), SqlType.TIMESTAMP), true));
            }
        }
        if (constant.value() instanceof Value.Decimal(BigDecimal number)
                && narrow.isInteger()
                && Decimals.wholeDigits(number) <= Decimals.LONG_DIGITS) {
            BigDecimal floor = number.setScale(0, RoundingMode.FLOOR);
            return Optional.of(
                    new Place(new Constant(Value.of(floor.longValue()), SqlType.BIGINT), floor.compareTo(number) == 0));
        }
        return Optional.empty();
    }
}
