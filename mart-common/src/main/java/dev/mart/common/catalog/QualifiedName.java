package dev.mart.common.catalog;

/// The name of a table or view, with its schema.
public record QualifiedName(String schema, String name) {
    public static QualifiedName inPublic(String name) {
        return new QualifiedName(Catalog.PUBLIC_SCHEMA, name);
    }

    /// The name as messages give it: without its schema if that is `public`.
    @Override
    public String toString() {
        return schema.equals(Catalog.PUBLIC_SCHEMA) ? name : schema + "." + name;
    }
}
