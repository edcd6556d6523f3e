package dev.mart.server.catalog;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Column;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/// The rules of CREATE OR REPLACE VIEW, which keep the views built on the old one valid.
final class ViewReplacement {
    private ViewReplacement() {}

    /// The new definition under the old one's id. It may only add columns at the end.
    static View replace(Catalog catalog, Relation existing, View view) {
        String name = view.qualifiedName().name();
        if (!(existing instanceof View old)) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a view", name);
        }
        if (view.columns().size() < old.columns().size()) {
            throw SqlError.of(SqlState.INVALID_TABLE_DEFINITION, "cannot drop columns from view");
        }
        for (int i = 0; i < old.columns().size(); i++) {
            requireSame(old.columns().get(i), view.columns().get(i));
        }
        Set<UUID> builtOnOld = Dependents.of(catalog, List.of(old)).ids();
        if (view.dependencies().stream().anyMatch(id -> id.equals(old.id()) || builtOnOld.contains(id))) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION,
                    "infinite recursion detected in rules for relation \"%s\"",
                    name);
        }
        return view.as(old.id(), view.qualifiedName());
    }

    private static void requireSame(Column old, Column column) {
        if (!old.name().equals(column.name())) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "cannot change name of view column \"%s\" to \"%s\"",
                    old.name(),
                    column.name());
        }
        if (!old.type().equals(column.type())) {
            throw SqlError.of(
                    SqlState.INVALID_TABLE_DEFINITION,
                    "cannot change data type of view column \"%s\" from %s to %s",
                    old.name(),
                    old.type(),
                    column.type());
        }
    }
}
