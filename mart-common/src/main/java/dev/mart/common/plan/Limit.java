package dev.mart.common.plan;

import dev.mart.common.type.Column;
import java.util.List;

/// Skips `offset` rows and passes the next `count`. Both are integer expressions that read no column, and NULL means
/// that there is no such bound. Directly above a [Sort], it lets the sort keep only the rows needed.
///
/// A `partial` limit runs on each node before the rows are gathered: it passes the first `offset + count` rows.
public record Limit(PlanNode input, Expression offset, Expression count, boolean partial) implements PlanNode {
    @Override
    public List<Column> columns() {
        return input.columns();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }
}
