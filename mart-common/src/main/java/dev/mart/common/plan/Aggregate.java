package dev.mart.common.plan;

import dev.mart.common.type.Column;
import java.util.List;
import java.util.stream.Stream;

/// Gives one row for each distinct combination of the `keys` columns: those columns, then one for each call. With
/// no keys it gives exactly one row.
public record Aggregate(PlanNode input, List<Integer> keys, List<AggregateCall> calls, Reach reach)
        implements PlanNode {
    /// What the planner knows of where each group's rows are.
    public enum Reach {
        /// Anywhere in the input.
        WHOLE_INPUT,
        /// In one fragment, so fragments can be aggregated apart.
        ONE_FRAGMENT,
        /// On other nodes too. A later step merges the groups, so this one may give a group more than once.
        OTHER_NODES
    }

    public Aggregate(PlanNode input, List<Integer> keys, List<AggregateCall> calls) {
        this(input, keys, calls, Reach.WHOLE_INPUT);
    }

    public Aggregate {
        keys = List.copyOf(keys);
        calls = List.copyOf(calls);
    }

    @Override
    public List<Column> columns() {
        return Stream.concat(
                        keys.stream().map(input.columns()::get), calls.stream().map(AggregateCall::result))
                .toList();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }
}
