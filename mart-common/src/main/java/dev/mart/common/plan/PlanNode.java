package dev.mart.common.plan;

import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import java.util.List;

/// One step of a plan. Expressions refer to the columns of the step's input by position.
public sealed interface PlanNode
        permits Scan,
                Values,
                Listing,
                Filter,
                Project,
                Join,
                Aggregate,
                Sort,
                Limit,
                Union,
                Exchange,
                Window,
                Series,
                Expand,
                Lateral,
                Shared,
                Reread {
    List<Column> columns();

    List<PlanNode> inputs();

    default List<SqlType> types() {
        return columns().stream().map(Column::type).toList();
    }
}
