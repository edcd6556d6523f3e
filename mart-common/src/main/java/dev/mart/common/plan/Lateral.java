package dev.mart.common.plan;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.Column;
import java.util.List;
import java.util.stream.Stream;

/// An INNER or LEFT join whose `right` is run for each row of `left`, and reads that row through
/// [Expression.OuterRef]s to `arguments`. The planner turns it into plain joins, so the engine never sees one.
public record Lateral(Join.Kind kind, PlanNode left, PlanNode right, List<Expression> arguments, Expression condition)
        implements PlanNode {
    public Lateral {
        checkArgument(kind == Join.Kind.INNER || kind == Join.Kind.LEFT, "a %s join cannot be lateral", kind);
        arguments = List.copyOf(arguments);
    }

    @Override
    public List<Column> columns() {
        return Stream.concat(left.columns().stream(), right.columns().stream()).toList();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(left, right);
    }
}
