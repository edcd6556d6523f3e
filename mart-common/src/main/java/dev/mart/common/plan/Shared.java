package dev.mart.common.plan;

import dev.mart.common.type.Column;
import java.util.List;

/// Rows that are computed once and read in several places, which therefore all see the same ones, in no particular
/// order.
///
/// In a bound plan, each place has a `Shared` with the same `id`. In a physical plan only the first in preorder
/// has, and the others are [Reread]s. `input` is then a stage of its own, whose rows stay on the nodes that made
/// them.
public record Shared(int id, PlanNode input) implements PlanNode {
    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }
}
