package dev.mart.server.sql.query;

import dev.mart.common.plan.PlanNode;
import java.util.List;

/// A query's plan, and an operand for each of its columns. That is a reference to the column, unless the column
/// is an untyped constant, which INSERT or UNION may still give a type other than text.
public record BoundQuery(PlanNode plan, List<Operand> columns) {}
