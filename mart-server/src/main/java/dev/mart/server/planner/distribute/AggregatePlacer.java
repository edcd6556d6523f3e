package dev.mart.server.planner.distribute;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.PlanNode;
import dev.mart.server.planner.algebra.Calls;
import dev.mart.server.planner.algebra.Nodes;
import dev.mart.server.planner.estimate.Estimate;
import dev.mart.server.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.List;

/// Plans an aggregate so that as much of it as can be is done where the rows already are.
final class AggregatePlacer {
    /// More groups than this are finished on the workers rather than on the naming node.
    private static final double MANY_GROUPS = 100_000;

    private static final double ENOUGH_GROUPS_TO_SHARE = 1000;

    private final Estimator estimator;

    AggregatePlacer(Estimator estimator) {
        this.estimator = estimator;
    }

    Placed place(Placed input, List<Integer> keys, List<AggregateCall> calls) {
        if (input.spread().keepsTogether(keys)) {
            return complete(input, keys, calls);
        }
        List<Integer> distinctColumns = calls.stream()
                .filter(AggregateCall::distinct)
                .flatMap(call -> Calls.columnsOf(call).stream())
                .toList();
        List<Integer> partialKeys =
                Nodes.concat(keys, distinctColumns).stream().distinct().toList();
        boolean splits =
                calls.stream().allMatch(call -> call.distinct() || call.split(0).isPresent());
        if (!splits || (distinctColumns.isEmpty() && isNearlyUnique(input.node(), keys))) {
            return complete(input, keys, calls);
        }
        List<AggregateCall> partials = new ArrayList<>();
        List<AggregateCall> finals = new ArrayList<>();
        for (AggregateCall call : calls) {
            if (call.distinct()) {
                finals.add(Calls.renumber(call, partialKeys::indexOf));
            } else {
                AggregateCall.Split split =
                        call.split(partialKeys.size() + partials.size()).orElseThrow();
                partials.add(split.partial());
                finals.add(split.merge());
            }
        }
        List<Integer> finalKeys = keys.stream().map(partialKeys::indexOf).toList();
        Placed result;
        if (countsOneThing(calls)) {
            result = place(
                    withoutDuplicates(input, keys, partialKeys, partials),
                    finalKeys,
                    finals.stream().map(AggregatePlacer::withoutDistinct).toList());
        } else {
            Placed partial = new Placed(
                    new Aggregate(input.node(), partialKeys, partials, Aggregate.Reach.OTHER_NODES), Spread.ANYHOW);
            result = complete(
                    estimator.rows(partial.node()) > MANY_GROUPS ? partial : partial.gathered(), finalKeys, finals);
        }
        return keys.isEmpty() && !partialKeys.isEmpty()
                ? result.then(node -> Nodes.project(node, Calls.zeroIfNoRows(calls, Nodes.columnsOf(node))))
                : result;
    }

    /// Groups by the `keys` and the distinct column. All workers share that even if there is one final group. If
    /// there are many, and few duplicates, each worker is sent whole groups instead, which it can then finish.
    private Placed withoutDuplicates(
            Placed input, List<Integer> keys, List<Integer> partialKeys, List<AggregateCall> partials) {
        Estimate estimate = estimator.of(input.node());
        boolean sendsGroups = !input.spread().keepsTogether(partialKeys)
                && estimate.groups(keys) > ENOUGH_GROUPS_TO_SHARE
                && estimate.groups(partialKeys) > estimate.rows() / 2;
        return place(sendsGroups ? input.groupedBy(keys) : input, partialKeys, partials);
    }

    private static Placed complete(Placed input, List<Integer> keys, List<AggregateCall> calls) {
        Placed grouped = input.groupedBy(keys);
        Aggregate.Reach reach =
                grouped.spread().isOnWorkers() ? Aggregate.Reach.ONE_FRAGMENT : Aggregate.Reach.WHOLE_INPUT;
        return new Placed(
                new Aggregate(grouped.node(), keys, calls, reach),
                grouped.spread().select(keys));
    }

    /// Whether grouping a table's rows before the exchange would leave almost as many as there were.
    private boolean isNearlyUnique(PlanNode input, List<Integer> keys) {
        Estimate estimate = estimator.of(input);
        return Nodes.scanOf(input).isPresent()
                && estimate.rows() > MANY_GROUPS
                && keys.stream()
                        .map(estimate.columns()::get)
                        .anyMatch(key -> key.distinct() > Math.max(key.population(), estimate.rows()) / 2);
    }

    /// Whether there are DISTINCT calls, and all of them count or sum the same column.
    private static boolean countsOneThing(List<AggregateCall> calls) {
        List<AggregateCall> distinct =
                calls.stream().filter(AggregateCall::distinct).toList();
        return distinct.stream().map(AggregateCall::arguments).distinct().count() == 1
                && distinct.stream()
                        .allMatch(call -> call.order().isEmpty()
                                && (call.kind() == AggregateCall.Kind.COUNT || call.kind() == AggregateCall.Kind.SUM));
    }

    private static AggregateCall withoutDistinct(AggregateCall call) {
        return new AggregateCall(call.kind(), call.arguments(), false, call.order(), call.result());
    }
}
