package dev.mart.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.client.Endpoint;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.harness.PlainSql;
import dev.mart.cli.harness.PostgresServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/// A PostgreSQL server for a test class, whose answers Mart must give.
public final class Reference implements BeforeAllCallback, AfterAllCallback {
    private PostgresServer server;
    private Connection connection;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException, SQLException {
        Requirements.postgresServer();
        server = PostgresServer.start();
        connection = server.endpoint().connect();
    }

    public Endpoint endpoint() {
        return server.endpoint();
    }

    /// Runs statements in Mart's SQL, less its extensions.
    public void execute(String martSql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(PlainSql.of(martSql));
        }
    }

    /// Checks that Mart gives the same names, types and text, in the same order.
    public void assertSameAnswer(Connection mart, String sql) throws SQLException {
        QueryResult expected = QueryResult.of(connection, sql);
        QueryResult actual = QueryResult.of(mart, sql);
        assertThat(actual.lines()).as(sql).isEqualTo(expected.lines());
        assertThat(actual.headings()).as(sql).isEqualTo(expected.headings());
    }

    @Override
    public void afterAll(ExtensionContext context) throws SQLException {
        try (PostgresServer _ = server;
                Connection _ = connection) {
            server = null;
        }
    }
}
