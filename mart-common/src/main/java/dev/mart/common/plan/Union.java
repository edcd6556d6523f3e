package dev.mart.common.plan;

import dev.mart.common.type.Column;
import java.util.List;

/// UNION ALL: the rows of every input, whose columns have the same layouts.
public record Union(List<PlanNode> inputs, List<Column> columns) implements PlanNode {
    public Union {
        inputs = List.copyOf(inputs);
        columns = List.copyOf(columns);
    }
}
