package dev.mart.common.plan;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.Column;
import java.util.List;

/// What a [Window] computes for each row. Arguments are positions of input columns.
public sealed interface WindowCall {
    List<Integer> arguments();

    Frame frame();

    Column result();

    /// PostgreSQL's window functions. Only the last three read the frame.
    enum Kind {
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        PERCENT_RANK,
        CUME_DIST,
        /// Takes the number of buckets.
        NTILE,
        /// Takes a value, then perhaps an integer offset, then perhaps a default of the value's type.
        LAG,
        LEAD,
        FIRST_VALUE,
        LAST_VALUE,
        /// Takes a value and an integer.
        NTH_VALUE
    }

    record Positional(Kind kind, List<Integer> arguments, Frame frame, Column result) implements WindowCall {
        public Positional {
            arguments = List.copyOf(arguments);
        }
    }

    /// An aggregate of the rows in the frame.
    record Aggregated(AggregateCall call, Frame frame) implements WindowCall {
        public Aggregated {
            checkArgument(!call.distinct() && call.order().isEmpty(), "%s cannot be a window function", call);
        }

        @Override
        public List<Integer> arguments() {
            return call.arguments();
        }

        @Override
        public Column result() {
            return call.result();
        }
    }
}
