package dev.mart.cli.shell;

import dev.mart.cli.client.QueryResult;
import dev.mart.server.load.TableName;
import java.sql.Connection;
import java.sql.SQLException;

/// Asks the catalog for the names of the user's tables and columns.
final class Names {
    private static final String RELATIONS = """
        FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
        """;
    private static final String OWN =
            " c.relkind IN ('r', 'v') AND n.nspname NOT IN ('pg_catalog', 'information_schema', 'mart')";

    private Names() {}

    static QueryResult relations(Connection connection) throws SQLException {
        return QueryResult.of(
                connection,
                "SELECT n.nspname AS schema, c.relname AS name, CASE c.relkind WHEN 'v' THEN 'view' ELSE 'table' END"
                        + " AS kind "
                        + RELATIONS + "WHERE" + OWN + " ORDER BY 1, 2");
    }

    static QueryResult columnsOf(Connection connection, TableName table) throws SQLException {
        return QueryResult.of(connection, table.columnsQuery());
    }

    /// Each column's table and its own name.
    static QueryResult allColumns(Connection connection) throws SQLException {
        return QueryResult.of(
                connection,
                "SELECT c.relname, a.attname " + RELATIONS
                        + "JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid WHERE a.attnum > 0 AND NOT"
                        + " a.attisdropped AND"
                        + OWN);
    }
}
