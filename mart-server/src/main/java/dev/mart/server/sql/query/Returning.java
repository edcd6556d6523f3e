package dev.mart.server.sql.query;

import com.google.common.collect.Streams;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Column;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// A RETURNING clause. Its `values` read the rows that it was bound over.
public record Returning(List<Expression> values, List<String> names) {
    public static final Returning NOTHING = new Returning(List.of(), List.of());

    public List<Column> columns() {
        return Streams.zip(names.stream(), values.stream(), (name, value) -> new Column(name, value.type()))
                .toList();
    }

    /// The columns that it reads.
    public Set<ColumnRef> inputs() {
        Set<ColumnRef> inputs = new LinkedHashSet<>();
        for (Expression value : values) {
            var _ = Expressions.mapColumns(value, column -> {
                inputs.add(column);
                return column;
            });
        }
        return inputs;
    }

    /// The first `width` columns of `rows`, and then the values. `places` finds each of the [#inputs] in `rows`.
    public PlanNode after(PlanNode rows, int width, Function<ColumnRef, Expression> places) {
        if (values.isEmpty()) {
            return rows;
        }
        List<Expression> columns = new ArrayList<>(Steps.references(rows).subList(0, width));
        values.forEach(value -> columns.add(Expressions.mapColumns(value, places)));
        return Steps.compute(rows, columns);
    }
}
