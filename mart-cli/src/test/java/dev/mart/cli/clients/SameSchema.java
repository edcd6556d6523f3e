package dev.mart.cli.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.client.Endpoint;
import dev.mart.cli.harness.Programs;
import dev.mart.cli.testing.Reference;
import dev.mart.cli.testing.TestCluster;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/// A Mart and a PostgreSQL whose databases, users and tables have the same names.
abstract class SameSchema {
    private static final String SCHEMA = """
        CREATE TABLE shop (id integer PRIMARY KEY, city varchar(20) NOT NULL DEFAULT 'it''s', open boolean DEFAULT true);
        CREATE TABLE sale (id bigint, day date DEFAULT CURRENT_DATE, shop integer REFERENCES shop, amount numeric(12, 2) DEFAULT 0,
            at timestamptz DEFAULT now(), PRIMARY KEY (day, id));
        CREATE SCHEMA other;
        CREATE TABLE other."All Types" (a smallint, b numeric, c real, d float8, e text, f varchar, g time(2),
            h timestamp(3), i interval, "Select" interval(1) NOT NULL);
        CREATE VIEW cities AS SELECT city, count(*) FROM shop GROUP BY city;
        """;

    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    @RegisterExtension
    static final Reference POSTGRES = new Reference();

    @BeforeAll
    static void imitateMart() throws SQLException {
        POSTGRES.execute("CREATE USER admin SUPERUSER PASSWORD '" + TestCluster.PASSWORD + "'");
        POSTGRES.execute("CREATE DATABASE mart OWNER admin");
        try (Connection connection = postgres().connect();
                Statement statement = connection.createStatement()) {
            statement.execute("ALTER SCHEMA public OWNER TO admin;" + SCHEMA);
        }
    }

    @BeforeEach
    void createTables() {
        CLUSTER.execute(SCHEMA);
    }

    static Endpoint postgres() {
        return Endpoint.localMart(POSTGRES.endpoint().port(), TestCluster.PASSWORD);
    }

    /// Runs a program that finds its server as libpq does, and gives what it prints.
    static String run(Endpoint server, String... command) throws IOException {
        ProcessBuilder program = new ProcessBuilder(command);
        program.environment()
                .putAll(Map.of(
                        "PGHOST",
                        server.host(),
                        "PGPORT",
                        Integer.toString(server.port()),
                        "PGDATABASE",
                        server.database(),
                        "PGUSER",
                        server.user(),
                        "PGPASSWORD",
                        server.password(),
                        "PGTZ",
                        "UTC"));
        return Programs.run(program);
    }

    static void assertSameOutput(String... command) throws IOException {
        assertThat(run(CLUSTER.endpoint(), command))
                .as(String.join(" ", command))
                .isEqualTo(run(postgres(), command));
    }
}
