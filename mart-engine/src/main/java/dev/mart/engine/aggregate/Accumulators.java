package dev.mart.engine.aggregate;

import dev.mart.common.plan.AggregateCall;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.vector.Batch;
import java.util.List;

/// Chooses the accumulator for a call.
final class Accumulators {
    private Accumulators() {}

    static Accumulator of(AggregateCall call, Grouping grouping, Workspace workspace) {
        List<SqlType> inputTypes = grouping.inputTypes();
        Accumulator accumulator = overAllRows(call, inputTypes, new FilledGroups(null), workspace);
        if (!call.distinct()) {
            return accumulator;
        }
        int first = call.arguments().getFirst();
        return grouping.keys().isEmpty()
                        && call.arguments().size() == 1
                        && inputTypes.get(first).layout() == Layout.LONG
                ? new DistinctIntegers(
                        first, inputTypes, accumulator, workspace.memory().child())
                : new DistinctRows(call.arguments(), inputTypes, accumulator);
    }

    /// Whether the call's state is one word for each group.
    static boolean isOneWord(AggregateCall call, List<SqlType> inputTypes) {
        return !call.distinct()
                && switch (call.kind()) {
                    case COUNT -> true;
                    case SUM -> inputTypes.get(call.arguments().getFirst()).layout() != Layout.INTERVAL;
                    case MIN, MAX -> inputTypes.get(call.arguments().getFirst()).layout() == Layout.LONG;
                    default -> false;
                };
    }

    /// Accumulators for calls of one word, with a group for each flag of `used`, whether or not it ever has a row.
    static List<Accumulator> forSlots(Grouping grouping, boolean[] used, Workspace workspace) {
        List<Accumulator> accumulators = grouping.calls().stream()
                .map(call -> overAllRows(call, grouping.inputTypes(), new FilledGroups(used), workspace))
                .toList();
        accumulators.forEach(accumulator -> accumulator.grow(used.length));
        return accumulators;
    }

    /// Adds rows to what [#forSlots] made, and only then flags their slots, as [FilledGroups] needs.
    static void addToSlots(List<Accumulator> accumulators, int[] slots, Batch input, boolean[] used) {
        for (Accumulator accumulator : accumulators) {
            accumulator.add(slots, input);
        }
        for (int slot : slots) {
            used[slot] = true;
        }
    }

    static Batch results(List<Accumulator> accumulators, int from, int to) {
        return new Batch(
                accumulators.stream()
                        .map(accumulator -> accumulator.results(from, to))
                        .toList(),
                to - from);
    }

    private static Accumulator overAllRows(
            AggregateCall call, List<SqlType> inputTypes, FilledGroups filled, Workspace workspace) {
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
                    case LONG, DECIMAL -> new ExactSum(column, result, filled);
                    case DOUBLE -> new FloatSum(column, result, filled);
                    case INTERVAL -> new IntervalSum(column);
                    case TEXT -> throw new IllegalArgumentException("cannot sum text");
                };
            case MIN, MAX ->
                layout == Layout.LONG
                        ? new IntegerExtreme(column, call.kind() == AggregateCall.Kind.MAX, filled)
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
