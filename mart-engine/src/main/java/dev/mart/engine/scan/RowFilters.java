package dev.mart.engine.scan;

import com.google.common.collect.Range;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Turns a condition into a scan's filters.
public final class RowFilters {
    /// Comparisons of one column with numbers, and the range that they leave.
    private record Bounding(int column, Range<BigDecimal> range, List<Expression> conditions) {
        Bounding and(Bounding other) {
            Range<BigDecimal> both = range.isConnected(other.range)
                    ? range.intersection(other.range)
                    : Range.closedOpen(BigDecimal.ZERO, BigDecimal.ZERO);
            return new Bounding(
                    column,
                    both,
                    Stream.concat(conditions.stream(), other.conditions.stream())
                            .toList());
        }
    }

    private RowFilters() {}

    /// `folded` reads the table's columns.
    public static List<RowFilter> of(Expression folded) {
        Map<Integer, Bounding> boundings = new LinkedHashMap<>();
        List<RowFilter> filters = new ArrayList<>();
        for (Expression condition : Expressions.conjuncts(folded)) {
            bounding(condition)
                    .ifPresentOrElse(
                            bounding -> boundings.merge(bounding.column(), bounding, Bounding::and),
                            () -> filters.add(unbounded(condition)));
        }
        for (Bounding bounding : boundings.values()) {
            filters.addFirst(new RangeFilter(
                    bounding.column(), bounding.range(), PredicateFilter.of(Expressions.allOf(bounding.conditions()))));
        }
        return filters;
    }

    private static RowFilter unbounded(Expression condition) {
        PredicateFilter filter = PredicateFilter.of(condition);
        return condition instanceof Expression.Not(Expression.IsNull(ColumnRef column))
                ? new NotNullFilter(column.index(), filter)
                : filter;
    }

    private static Optional<Bounding> bounding(Expression condition) {
        return switch (condition) {
            case Comparison(var operator, ColumnRef column, Constant constant) ->
                bounding(column, operator, constant, condition);
            case Comparison(var operator, Constant constant, ColumnRef column) ->
                bounding(column, operator.mirrored(), constant, condition);
            default -> Optional.empty();
        };
    }

    private static Optional<Bounding> bounding(
            ColumnRef column, ComparisonOperator operator, Constant constant, Expression condition) {
        Optional<BigDecimal> number = switch (constant.value()) {
            case Value.Int64(long value) -> Optional.of(BigDecimal.valueOf(value));
            case Value.Decimal(BigDecimal value) -> Optional.of(value);
            default -> Optional.empty();
        };
        return number.flatMap(end -> range(operator, end))
                .map(range -> new Bounding(column.index(), range, List.of(condition)));
    }

    private static Optional<Range<BigDecimal>> range(ComparisonOperator operator, BigDecimal end) {
        return switch (operator) {
            case EQUAL, NOT_DISTINCT -> Optional.of(Range.singleton(end));
            case LESS -> Optional.of(Range.lessThan(end));
            case LESS_OR_EQUAL -> Optional.of(Range.atMost(end));
            case GREATER -> Optional.of(Range.greaterThan(end));
            case GREATER_OR_EQUAL -> Optional.of(Range.atLeast(end));
            case NOT_EQUAL -> Optional.empty();
        };
    }
}
