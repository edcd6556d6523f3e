package dev.mart.common.plan;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.Column;
import java.util.List;
import java.util.stream.IntStream;

/// Computes one named column from each expression.
public record Project(PlanNode input, List<Expression> expressions, List<String> names) implements PlanNode {
    public Project {
        checkArgument(expressions.size() == names.size(), "one name is needed for each expression");
        expressions = List.copyOf(expressions);
        names = List.copyOf(names);
    }

    @Override
    public List<Column> columns() {
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Column(names.get(i), expressions.get(i).type()))
                .toList();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }
}
