package dev.mart.common.plan;

import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import java.util.List;
import java.util.Optional;

/// An aggregate over the input columns at `arguments`, skipping rows where the first is NULL. Other aggregates are
/// written with these: `avg` is a sum over a count. `order` names input columns too. Arguments beyond those
/// that the kind takes only tell rows apart for `distinct`.
public record AggregateCall(Kind kind, List<Integer> arguments, boolean distinct, List<Sort.Key> order, Column result) {
    public enum Kind {
        /// With no argument, counts rows.
        COUNT,
        /// Sums without loss, and fails only if the total does not fit the result's type. Integers may be summed to
        /// BIGINT or NUMERIC, decimals to NUMERIC, and floats to REAL or DOUBLE PRECISION.
        SUM,
        MIN,
        MAX,
        /// The sum of `(x - avg(x)) * (y - avg(y))` over two floats that are NULL in the same rows. Variance,
        /// correlation and regression follow from it.
        COMOMENT,
        /// Combines the partial states of a [#COMOMENT].
        COMOMENT_MERGE,
        APPROX_COUNT_DISTINCT,
        APPROX_COUNT_DISTINCT_MERGE,
        /// Takes a float or an interval, and a fraction that is the same throughout a group. Its order is by the
        /// first.
        PERCENTILE_CONT,
        /// As [#PERCENTILE_CONT], for any type.
        PERCENTILE_DISC,
        /// The commonest value; of several, the first in order.
        MODE,
        /// Takes text and the delimiter that goes before it.
        STRING_AGG
    }

    /// Two aggregates that together do the work of one: `partial` runs on each node, and `merge` over its results.
    /// A partial state that is not a number has the type TEXT, but holds opaque bytes.
    public record Split(AggregateCall partial, AggregateCall merge) {}

    public AggregateCall {
        arguments = List.copyOf(arguments);
        order = List.copyOf(order);
    }

    public AggregateCall(Kind kind, List<Integer> arguments, boolean distinct, Column result) {
        this(kind, arguments, distinct, List.of(), result);
    }

    /// How to run this in two steps, where the second finds the first's result at `partialColumn`. Empty if each
    /// group's rows must be in one place.
    public Optional<Split> split(int partialColumn) {
        if (distinct) {
            return Optional.empty();
        }
        return switch (kind) {
            case COUNT -> split(result.type(), Kind.SUM, partialColumn);
            case SUM, MIN, MAX -> split(result.type(), kind, partialColumn);
            case COMOMENT, COMOMENT_MERGE -> split(SqlType.TEXT, Kind.COMOMENT_MERGE, partialColumn);
            case APPROX_COUNT_DISTINCT, APPROX_COUNT_DISTINCT_MERGE ->
                split(SqlType.TEXT, Kind.APPROX_COUNT_DISTINCT_MERGE, partialColumn);
            case PERCENTILE_CONT, PERCENTILE_DISC, MODE, STRING_AGG -> Optional.empty();
        };
    }

    private Optional<Split> split(SqlType partialType, Kind merge, int partialColumn) {
        return Optional.of(new Split(
                new AggregateCall(kind, arguments, false, new Column(result.name(), partialType)),
                new AggregateCall(merge, List.of(partialColumn), false, result)));
    }
}
