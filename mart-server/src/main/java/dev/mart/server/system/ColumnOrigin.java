package dev.mart.server.system;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.QualifiedName;

/// The column of a table or a view that a result's column shows unchanged, as `pg_attribute` knows it. Drivers look it
/// up there to tell its table and whether it can be NULL.
public record ColumnOrigin(int relationOid, int number) {
    public static final ColumnOrigin NONE = new ColumnOrigin(0, 0);

    /// `number` counts from 1. A view may know a table by a name that it has no longer, which gives [#NONE].
    public static ColumnOrigin of(Catalog catalog, QualifiedName relation, int number) {
        Long oid = Oids.ofRelations(catalog).get(relation);
        return oid == null ? NONE : new ColumnOrigin(Math.toIntExact(oid), number);
    }
}
