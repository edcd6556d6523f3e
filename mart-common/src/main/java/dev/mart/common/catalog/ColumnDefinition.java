package dev.mart.common.catalog;

import dev.mart.common.plan.Expression;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import java.util.List;
import java.util.Optional;

/// A table's column. `defaultValue` has the column's type and reads no column; without a DEFAULT it is NULL.
public record ColumnDefinition(String name, SqlType type, boolean notNull, Expression defaultValue) {
    private static final String DEFERRED = "deferred default";

    /// Stands for a default that must be bound anew from its `sql` by each statement that needs it.
    public static Expression defer(String sql, SqlType type) {
        return new Expression.Call(DEFERRED, List.of(new Expression.Constant(Value.of(sql), SqlType.TEXT)), type);
    }

    /// The SQL of a default that [#defer] made.
    public Optional<String> deferredDefault() {
        return defaultValue instanceof Expression.Call call
                        && call.function().equals(DEFERRED)
                        && call.arguments().getFirst() instanceof Expression.Constant(Value.Text(String sql), SqlType _)
                ? Optional.of(sql)
                : Optional.empty();
    }

    public Column column() {
        return new Column(name, type);
    }
}
