package dev.mart.common.plan;

import dev.mart.common.type.Column;
import java.util.List;

/// An aggregate over the input columns at `arguments`, skipping NULLs. Other aggregates are written with these:
/// `avg` is a sum over a count.
public record AggregateCall(Kind kind, List<Integer> arguments, boolean distinct, Column result) {
    public enum Kind {
        /// With no argument, counts rows.
        COUNT,
        /// Sums without loss, and fails only if the total does not fit the result's type. Integers may be summed to
        /// BIGINT or NUMERIC, decimals to NUMERIC, and floats to REAL or DOUBLE PRECISION.
        SUM,
        MIN,
        MAX
    }

    public AggregateCall {
        arguments = List.copyOf(arguments);
    }
}
