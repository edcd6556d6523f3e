package dev.mart.engine.aggregate;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import java.util.List;

/// Chooses the accumulator for a call.
final class Accumulators {
    private Accumulators() {}

    static Accumulator of(AggregateCall call, List<SqlType> inputTypes) {
        Accumulator accumulator = overAllRows(call, inputTypes);
        return call.distinct() ? new DistinctRows(call.arguments(), inputTypes, accumulator) : accumulator;
    }

    private static Accumulator overAllRows(AggregateCall call, List<SqlType> inputTypes) {
        if (call.arguments().isEmpty()) {
            return new Count(null);
        }
        int column = call.arguments().getFirst();
        Layout layout = inputTypes.get(column).layout();
        TypeKind result = call.result().type().kind();
        return switch (call.kind()) {
            case COUNT -> new Count(column);
            case SUM ->
                switch (layout) {
                    case LONG, DECIMAL -> new ExactSum(column, result);
                    case DOUBLE -> new FloatSum(column, result);
                    case INTERVAL -> new IntervalSum(column);
                    case TEXT -> throw new IllegalArgumentException("cannot sum text");
                };
            case MIN, MAX ->
                layout == Layout.LONG
                        ? new IntegerExtreme(column, call.kind() == AggregateCall.Kind.MAX)
                        : new Extreme(column, layout, call.kind() == AggregateCall.Kind.MAX);
            default -> throw SqlError.unsupported(call.kind().name());
        };
    }
}
