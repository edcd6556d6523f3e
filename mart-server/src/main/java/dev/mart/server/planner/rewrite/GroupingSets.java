package dev.mart.server.planner.rewrite;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.server.planner.algebra.Calls;
import dev.mart.server.planner.algebra.Nodes;
import java.util.List;
import java.util.stream.IntStream;

/// Groups once by all the keys of a ROLLUP, CUBE or GROUPING SETS, and makes the sets from those groups. Otherwise
/// each input row would be aggregated once for each set.
public final class GroupingSets {
    private GroupingSets() {}

    public static PlanNode groupOnce(PlanNode original) {
        PlanNode node = Plans.mapInputs(original, GroupingSets::groupOnce);
        return node instanceof Aggregate aggregate
                        && aggregate.input() instanceof Expand expand
                        && canRegroup(aggregate, expand)
                ? regroup(aggregate, expand)
                : node;
    }

    private static boolean canRegroup(Aggregate aggregate, Expand expand) {
        int width = Nodes.width(expand.input());
        return !expand.keys().isEmpty()
                && !aggregate.keys().isEmpty()
                && aggregate.keys().stream().allMatch(key -> key >= width)
                && aggregate.calls().stream()
                        .allMatch(call -> call.split(0).isPresent()
                                && Calls.columnsOf(call).stream().allMatch(column -> column < width));
    }

    private static PlanNode regroup(Aggregate aggregate, Expand expand) {
        int keyCount = expand.keys().size();
        List<AggregateCall.Split> splits = IntStream.range(0, aggregate.calls().size())
                .mapToObj(i -> aggregate.calls().get(i).split(keyCount + i).orElseThrow())
                .toList();
        PlanNode groups = new Aggregate(
                expand.input(),
                expand.keys(),
                splits.stream().map(AggregateCall.Split::partial).toList());
        List<List<Integer>> sets = expand.sets().stream()
                .map(set -> set.stream().map(expand.keys()::indexOf).toList())
                .toList();
        int shift = Nodes.width(groups) - Nodes.width(expand.input());
        PlanNode merged = new Aggregate(
                new Expand(groups, Nodes.range(0, keyCount), sets),
                aggregate.keys().stream().map(key -> key + shift).toList(),
                splits.stream().map(AggregateCall.Split::merge).toList());
        List<Expression> columns = Nodes.columnsOf(merged);
        int results = aggregate.keys().size();
        return Nodes.project(
                merged,
                Nodes.concat(
                        columns.subList(0, results),
                        Calls.zeroIfNoRows(aggregate.calls(), columns.subList(results, columns.size()))));
    }
}
