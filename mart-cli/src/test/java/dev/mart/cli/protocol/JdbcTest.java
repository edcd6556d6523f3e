package dev.mart.cli.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.testing.TestCluster;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.jdbc.PgStatement;

/// The stock driver, used as applications use it.
class JdbcTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    /// More runs than the driver needs to name a statement and ask for binary results.
    private static final int RUNS = 8;

    private static final String SLOW = "SELECT sum(n % 7) FROM generate_series(1, 900000000000) AS n";

    @Test
    void parametersAndResultsSurviveTheSwitchToBinary() throws SQLException {
        List<Object> values = List.of(
                true,
                7,
                1L << 40,
                1.5f,
                -2.25,
                new BigDecimal("-12345.6700"),
                "naïve ☃",
                Date.valueOf("1969-07-20"),
                Timestamp.valueOf("2024-02-29 23:59:59.123456"));
        CLUSTER.execute(
                "CREATE TABLE t (run smallint, a boolean, b integer, c bigint, d real, e float8, f numeric, g text, h"
                        + " date, i timestamp, j text)");
        try (PreparedStatement insert = CLUSTER.connection()
                        .prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
                PreparedStatement select = CLUSTER.connection()
                        .prepareStatement(
                                "SELECT a, b, c, d, e, f, g, h, i, j FROM t WHERE run = ? AND ? IS NULL LIMIT ?")) {
            for (short run = 0; run < RUNS; run++) {
                insert.setShort(1, run);
                for (int i = 0; i < values.size(); i++) {
                    insert.setObject(i + 2, values.get(i));
                }
                insert.setNull(11, Types.CHAR);
                assertThat(insert.executeUpdate()).isOne();
                select.setInt(1, run);
                select.setNull(2, Types.VARCHAR);
                select.setLong(3, 5);
                try (ResultSet row = select.executeQuery()) {
                    assertThat(row.next()).isTrue();
                    for (int i = 0; i < values.size(); i++) {
                        assertThat(row.getObject(i + 1)).isEqualTo(values.get(i));
                    }
                    assertThat(row.getObject(10)).isNull();
                    assertThat(row.next()).isFalse();
                }
            }
        }
    }

    @Test
    void aBatchIsAllOrNothingInATransaction() throws SQLException {
        CLUSTER.execute("CREATE TABLE t (n integer NOT NULL, s text DEFAULT 'x')");
        try (Connection connection = CLUSTER.connect();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO t (n) VALUES (?)")) {
            connection.setAutoCommit(false);
            for (int n = 1; n <= 5000; n++) {
                insert.setInt(1, n);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).hasSize(5000).containsOnly(1);
            CLUSTER.assertQuery("SELECT count(*) FROM t").containsExactly("0");
            connection.commit();

            insert.addBatch();
            insert.setNull(1, Types.INTEGER);
            insert.addBatch();
            assertThatThrownBy(insert::executeBatch)
                    .isInstanceOf(BatchUpdateException.class)
                    .hasMessageContaining("not-null");
            connection.rollback();
        }
        CLUSTER.assertQuery("SELECT count(*), sum(n), min(s) FROM t").containsExactly("5000|12502500|x");
    }

    @Test
    void aFetchSizeStreamsAnEndlessResultBesideOtherStatements() throws SQLException {
        try (Connection connection = CLUSTER.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.setFetchSize(700);
            ResultSet rows = statement.executeQuery("SELECT n FROM generate_series(1, 900000000000) AS n");
            for (long n = 1; n <= 5000; n++) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getLong(1)).isEqualTo(n);
                if (n % 1000 == 0) {
                    assertThat(QueryResult.of(connection, "SELECT " + n).lines())
                            .containsExactly("" + n);
                }
            }
            connection.commit();
            CLUSTER.assertNothingLeaked();
        }
    }

    @Test
    void theDriverPreparesAgainWhenAResultChanges() throws SQLException {
        CLUSTER.execute("CREATE TABLE t AS SELECT 1 AS n");
        try (PreparedStatement select = CLUSTER.connection().prepareStatement("SELECT * FROM t")) {
            for (int run = 0; run < RUNS; run++) {
                select.executeQuery().close();
            }
            CLUSTER.execute("DROP TABLE t; CREATE TABLE t AS SELECT 'one' AS word, 2 AS n");
            assertThat(QueryResult.read(select.executeQuery()).lines()).containsExactly("one|2");
        }
    }

    @Test
    void cancelAndTimeoutLeaveTheConnectionUsable() throws SQLException {
        try (Statement statement = CLUSTER.connection().createStatement()) {
            statement.unwrap(PgStatement.class).setQueryTimeoutMs(200);
            assertThatThrownBy(() -> statement.execute(SLOW)).hasMessageContaining("due to user request");
        }
        CLUSTER.execute("SET statement_timeout = '100ms'");
        assertThat(CLUSTER.assertFails("57014", SLOW).getMessage()).contains("due to statement timeout");
        assertThat(CLUSTER.connection().isValid(10)).isTrue();
    }

    @Test
    void hikariResetsAConnectionAndReplacesOneThatWasTerminated() throws SQLException {
        CLUSTER.execute("CREATE SCHEMA shop; CREATE TABLE shop.t (n integer)");
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl("jdbc:postgresql://127.0.0.1:" + CLUSTER.endpoint().port() + "/mart");
        config.setUsername("admin");
        config.setPassword(TestCluster.PASSWORD);
        config.setSchema("shop");
        config.setMaximumPoolSize(1);
        try (HikariDataSource pool = new HikariDataSource(config)) {
            int backend;
            try (Connection connection = pool.getConnection()) {
                backend = connection.unwrap(PGConnection.class).getBackendPID();
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
                connection.setAutoCommit(false);
                connection.createStatement().execute("INSERT INTO t VALUES (1)");
            }
            String state = "SELECT count(*), pg_backend_pid() = " + backend + " FROM t";
            try (Connection connection = pool.getConnection()) {
                assertThat(QueryResult.of(connection, state).lines()).containsExactly("0|t");
                assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);

                CLUSTER.assertQuery("SELECT pg_terminate_backend(" + backend + ")")
                        .containsExactly("t");
                assertThatThrownBy(() -> QueryResult.of(connection, state)).isInstanceOf(SQLException.class);
            }
            try (Connection connection = pool.getConnection()) {
                assertThat(QueryResult.of(connection, state).lines()).containsExactly("0|f");
            }
        }
    }

    @Test
    void anIsolationLevelThatIsNotGivenIsRefused() throws SQLException {
        Connection connection = CLUSTER.connection();
        assertThatThrownBy(() -> connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ))
                .hasMessageContaining("not supported");
        assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
        CLUSTER.assertFails("0A000", "BEGIN ISOLATION LEVEL SERIALIZABLE");
        CLUSTER.assertFails("25P02", "SELECT 1");
        CLUSTER.execute("ROLLBACK");
    }

    @Test
    void anAbandonedCopyLeavesNothing() throws SQLException {
        CLUSTER.execute("CREATE TABLE t (n integer)");
        try (Connection connection = CLUSTER.connect()) {
            CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY t FROM STDIN");
            byte[] rows = "1\n".repeat(500_000).getBytes(UTF_8);
            copy.writeToCopy(rows, 0, rows.length);
            copy.cancelCopy();
            assertThat(QueryResult.of(connection, "SELECT count(*) FROM t").lines())
                    .containsExactly("0");
        }
    }

    @Test
    void aCopyLineMayBeLongButNotEndless() {
        CLUSTER.execute("CREATE TABLE t (s text)");
        assertThat(CLUSTER.copyIn("COPY t FROM STDIN CSV", "a\n" + "x".repeat(3 << 20) + "\nb\n"))
                .isEqualTo(3);
        CLUSTER.assertQuery("SELECT max(length(s)) FROM t").containsExactly("" + (3 << 20));
        assertThatThrownBy(
                        () -> CLUSTER.copyIn("COPY t FROM STDIN CSV", "a\n\"never closed\n" + "more\n".repeat(4 << 20)))
                .hasStackTraceContaining("line is longer than 16 MB")
                .hasStackTraceContaining("COPY t, line 2\n");
    }

    @Test
    void aStoppedJoinWarnsItsClientBeforeItFails() throws SQLException {
        CLUSTER.execute("CREATE TABLE t AS SELECT n FROM generate_series(1, 100) AS n; SET join.grid.maxrow = 500");
        try (Statement statement = CLUSTER.connection().createStatement()) {
            assertThatThrownBy(() -> statement.execute("SELECT sum(a.n * b.n) FROM t a, t b"))
                    .hasMessageContaining("join.grid.maxrow");
            assertThat(statement.getWarnings().getMessage()).contains("join.grid.maxrow");
        }
    }

    @Test
    void explainRunsAStatementOnlyWithAnalyze() {
        CLUSTER.execute("CREATE TABLE t (n integer)");
        CLUSTER.assertQuery("EXPLAIN INSERT INTO t VALUES (1)").startsWith("Insert into t");
        CLUSTER.assertQuery("EXPLAIN ANALYZE INSERT INTO t VALUES (2)")
                .last()
                .asString()
                .startsWith("Execution Time");
        CLUSTER.assertQuery("SELECT n FROM t").containsExactly("2");
    }
}
