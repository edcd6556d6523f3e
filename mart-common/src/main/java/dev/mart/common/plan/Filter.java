package dev.mart.common.plan;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import java.util.List;

/// Passes the rows whose `condition` is true; false and NULL both drop the row.
public record Filter(PlanNode input, Expression condition) implements PlanNode {
    public Filter {
        checkArgument(condition.type().equals(SqlType.BOOLEAN), "condition has type %s", condition.type());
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
