package dev.mart.common.catalog;

import dev.mart.common.plan.Expression;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;

/// A table's column. `defaultValue` has the column's type and reads no column; without a DEFAULT it is NULL.
public record ColumnDefinition(String name, SqlType type, boolean notNull, Expression defaultValue) {
    public Column column() {
        return new Column(name, type);
    }
}
