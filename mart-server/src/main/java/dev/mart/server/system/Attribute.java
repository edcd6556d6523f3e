package dev.mart.server.system;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.server.planner.explain.SqlText;
import org.jspecify.annotations.Nullable;

/// A relation's column, counted from 1.
record Attribute(Entry.OfRelation relation, int number, ColumnDefinition column) {
    String name() {
        return column.name();
    }

    SqlType type() {
        return column.type();
    }

    TypeKind kind() {
        return column.type().kind();
    }

    boolean hasDefault() {
        return !(column.defaultValue() instanceof Expression.Constant(Value.Null _, SqlType _));
    }

    /// The default in SQL, or null if there is none.
    @Nullable
    String defaultText() {
        if (!hasDefault()) {
            return null;
        }
        Expression value = column.defaultValue();
        while (value instanceof Expression.Cast cast && !cast.explicit()) {
            value = cast.operand();
        }
        String text = SqlText.unfolded(value);
        return column.deferredDefault()
                .orElse(
                        value instanceof Expression.Constant && text.startsWith("'")
                                ? text + "::" + value.type().kind().sqlName()
                                : text);
    }
}
