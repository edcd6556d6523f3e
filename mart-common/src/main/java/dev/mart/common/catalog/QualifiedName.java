package dev.mart.common.catalog;

/// The name of a table or view, with its schema.
public record QualifiedName(String schema, String name) {
    /// What a session calls the schema of its own temporary tables.
    public static final String TEMPORARY = "pg_temp";

    public static String temporarySchema(int processId) {
        return TEMPORARY + "_" + processId;
    }

    public static boolean isTemporary(String schema) {
        return schema.startsWith(TEMPORARY + "_");
    }

    public static QualifiedName inPublic(String name) {
        return new QualifiedName(Catalog.PUBLIC_SCHEMA, name);
    }

    /// The name as messages give it: without its schema if that is `public`.
    @Override
    public String toString() {
        return schema.equals(Catalog.PUBLIC_SCHEMA) ? name : schema + "." + name;
    }
}
