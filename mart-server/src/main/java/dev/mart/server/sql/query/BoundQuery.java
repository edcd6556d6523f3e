package dev.mart.server.sql.query;

import dev.mart.common.plan.PlanNode;
import dev.mart.server.system.ColumnOrigin;
import java.util.List;

/// A query's plan, and an operand for each of its columns. That is a reference to the column, unless the column
/// is an untyped constant, which INSERT or UNION may still give a type other than text.
/// `origins` has an entry for each column, or none at all.
public record BoundQuery(PlanNode plan, List<Operand> columns, List<ColumnOrigin> origins) {
    BoundQuery(PlanNode plan, List<Operand> columns) {
        this(plan, columns, List.of());
    }
}
