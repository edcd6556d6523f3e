package dev.mart.common.plan;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.Column;
import java.util.List;

/// Reads the columns at `ordinals` of the [Shared] rows with this `id`.
public record Reread(int id, List<Integer> ordinals, List<Column> columns) implements PlanNode {
    public Reread {
        checkArgument(ordinals.size() == columns.size(), "one ordinal is needed for each column");
        ordinals = List.copyOf(ordinals);
        columns = List.copyOf(columns);
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of();
    }
}
