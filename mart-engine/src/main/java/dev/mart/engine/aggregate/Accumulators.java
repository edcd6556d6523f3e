package dev.mart.engine.aggregate;

import dev.mart.common.plan.AggregateCall;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.flow.Workspace;
import java.util.List;

/// Chooses the accumulator for a call.
final class Accumulators {
    private Accumulators() {}

    static Accumulator of(AggregateCall call, List<SqlType> inputTypes, Workspace workspace) {
        Accumulator accumulator = overAllRows(call, inputTypes, workspace);
        return call.distinct() ? new DistinctRows(call.arguments(), inputTypes, accumulator) : accumulator;
    }

    private static Accumulator overAllRows(AggregateCall call, List<SqlType> inputTypes, Workspace workspace) {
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
            case COMOMENT, COMOMENT_MERGE -> new ComomentAccumulator(call);
            case APPROX_COUNT_DISTINCT, APPROX_COUNT_DISTINCT_MERGE -> new ApproxCountDistinct(call);
            case PERCENTILE_CONT ->
                new OrderedAggregate(call, inputTypes, OrderedReaders.percentileCont(SqlType.of(result)), workspace);
            case PERCENTILE_DISC ->
                new OrderedAggregate(call, inputTypes, OrderedReaders.percentileDisc(layout), workspace);
            case MODE -> new OrderedAggregate(call, inputTypes, OrderedReaders.mode(layout), workspace);
            case STRING_AGG -> new OrderedAggregate(call, inputTypes, OrderedReaders.stringAgg(), workspace);
        };
    }
}
