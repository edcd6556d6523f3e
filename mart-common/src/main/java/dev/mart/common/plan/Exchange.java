package dev.mart.common.plan;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.Column;
import java.util.List;

/// The boundary between stages. Its rows arrive in no particular order.
///
/// A stage that scans a fact table, or reads a [Kind#REPARTITION] or [Shared] rows that are on the workers, has one
/// task on each of the query's workers, which between them have each fragment that it needs exactly once. Any other
/// stage is one task on the naming node.
public record Exchange(Kind kind, PlanNode input, List<Integer> keys) implements PlanNode {
    public enum Kind {
        /// All rows go to the naming node.
        GATHER,
        /// All rows go to every task of the stage above.
        BROADCAST,
        /// Each row goes to the task that has the fragment of its `keys` columns, so it meets the rows of tables
        /// that are fragmented on equal values.
        REPARTITION
    }

    public Exchange {
        checkArgument(keys.isEmpty() != (kind == Kind.REPARTITION), "%s cannot have the keys %s", kind, keys);
        keys = List.copyOf(keys);
    }

    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }
}
