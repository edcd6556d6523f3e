package dev.mart.bench.sharing;

import dev.mart.cli.client.Endpoint;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.harness.MartProcess;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/// The server that a trial measures.
///
/// @param admin a connection that stays open from trial to trial
record Subject(MartProcess process, Endpoint endpoint, Connection admin) {
    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /// Makes a user who may read and write every table, unless an earlier run has.
    Endpoint user(String name) throws SQLException {
        String password = UUID.randomUUID().toString();
        execute(
                admin,
                "DROP USER IF EXISTS %s; CREATE USER %s PASSWORD '%s' IN ROLE pg_read_all_data, pg_write_all_data"
                        .formatted(name, name, password));
        return endpoint.as(name, password);
    }

    long number(String sql) throws SQLException {
        return Long.parseLong(QueryResult.of(admin, sql).lines().getFirst());
    }
}
