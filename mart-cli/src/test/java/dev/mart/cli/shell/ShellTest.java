package dev.mart.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.mart.cli.client.OutputFormat;
import dev.mart.cli.client.Script;
import dev.mart.cli.client.ScriptRunner;
import dev.mart.cli.testing.TestCluster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.jline.terminal.Size;
import org.jline.terminal.impl.LineDisciplineTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShellTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    private static final String CTRL_C = "\3";
    private static final String PREVIOUS = "\20";

    @TempDir
    Path folder;

    /// A shell on a thread of its own, and the keyboard and screen of its terminal.
    private final class User implements AutoCloseable {
        private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
        private final LineDisciplineTerminal terminal = new LineDisciplineTerminal("test", "xterm", screen, UTF_8);
        private final Connection connection = CLUSTER.endpoint().connect();
        private final FutureTask<Object> shell = new FutureTask<>(() -> {
            new Shell(terminal, connection, OutputFormat.TABLE, folder.resolve("history")).run();
            return null;
        });

        User() throws IOException, SQLException {
            terminal.setSize(Size.of(200, 50));
            Thread.ofPlatform().daemon().start(shell);
            type("", "mart> ");
        }

        /// Types, and waits until the screen has shown each of `expected` in turn.
        void type(String keys, String... expected) throws IOException {
            if (!keys.isEmpty()) {
                screen.reset();
            }
            terminal.processInputBytes(keys.getBytes(UTF_8));
            await().atMost(Duration.ofSeconds(30))
                    .pollInterval(Duration.ofMillis(10))
                    .untilAsserted(() -> assertThat(screen.toString(UTF_8)).containsSubsequence(expected));
        }

        @Override
        public void close() throws IOException, SQLException {
            try (terminal;
                    connection) {
                terminal.processInputBytes("\\q\r".getBytes(UTF_8));
                assertThat(shell).succeedsWithin(Duration.ofSeconds(30));
            }
        }
    }

    @Test
    void completesNamesRunsLinesAsOneStatementAndGoesOnAfterAnError() throws Exception {
        CLUSTER.execute(
                "CREATE TABLE visit (visitor int, town text); INSERT INTO visit VALUES (7, '東京'), (10, E'a\\n!')");
        try (User user = new User()) {
            user.type(
                    "SELECT ';' AS a, tow\t FROM vis\t -- not yet;\rORDER BY visitor; -- now\r",
                    " a | town",
                    " ; | 東京",
                    " ; | a\\n!",
                    "(2 rows)",
                    "Time: ",
                    "mart> ");
            user.type("BEGIN; SELECT 1 / 0;\r", "ERROR 22012: division by zero", "mart!> ");
            user.type("COMMIT;\r", "ROLLBACK", "mart> ");
            user.type(
                    "DROP TABLE IF EXISTS absent;\r",
                    "DROP TABLE",
                    "NOTICE: table \"absent\" does not exist",
                    "mart> ");
            user.type("\\d\r", "public | visit | table", "mart> ");
            user.type("\\d visit\r", "visitor | integer", "mart> ");
        }
    }

    @Test
    void ctrlCCancelsTheStatementAndKeepsTheShell() throws Exception {
        try (User user = new User()) {
            user.type("SELECT sum(n % 7) FROM generate_series(1, 900000000000) AS n;\r", "AS n;");
            await().until(() -> CLUSTER.nodes().naming().sessions().activity().all().stream()
                    .anyMatch(statement ->
                            statement.end() == null && statement.origin().sql().contains("900000000000")));
            user.type(CTRL_C, "ERROR 57014", "mart> ");
            user.type("SELECT 40 + 2;\r", "42", "mart> ");
        }
    }

    @Test
    void theHistoryOutlivesTheShellButHoldsNoPassword() throws Exception {
        try (User user = new User()) {
            user.type("SELECT 6 * 7;\r", "42", "mart> ");
            user.type("SELECT 'password secret';\r", "(1 row)", "mart> ");
        }
        try (User user = new User()) {
            user.type(PREVIOUS + PREVIOUS + "\r", "42", "mart> ");
        }
        assertThat(folder.resolve("history")).content().doesNotContain("secret");
    }

    @Test
    void scriptsGetOnlyRowsAsCsvOrJson() throws Exception {
        String sql =
                "SET TIME ZONE 'UTC'; SELECT 1.10 AS n, 'a,\"b' AS n, '' AS e, NULL AS z, true AS t, 'nan'::float8 AS"
                        + " f";
        assertThat(output(OutputFormat.CSV, sql)).isEqualTo("n,n,e,z,t,f\n1.10,\"a,\"\"b\",\"\",,t,NaN\n");
        assertThat(output(OutputFormat.JSON, sql))
                .isEqualTo("{\"n\":1.10,\"n_2\":\"a,\\\"b\",\"e\":\"\",\"z\":null,\"t\":true,\"f\":\"NaN\"}\n");
        assertThat(output(OutputFormat.CSV, "SELECT n FROM generate_series(1, 20000) AS n")
                        .lines())
                .hasSize(20_001);
    }

    /// A shell that fetched all rows first would meet the division by zero before it failed to print one.
    @ParameterizedTest
    @ValueSource(strings = {"", "BEGIN;"})
    void rowsAreFetchedAPageAtATime(String before) {
        Writer unconnected = new PipedWriter();
        assertThatThrownBy(() -> print(
                        OutputFormat.CSV,
                        before + "SELECT 1 / (3000000 - n) FROM generate_series(1, 3000000) AS n",
                        unconnected))
                .hasMessage("cannot write the output");
    }

    @Test
    void statementsWithoutRowsPrintTheServersTag() throws Exception {
        assertThat(output(OutputFormat.TABLE, """
            CREATE TABLE t (n int);
            WITH two AS (VALUES (1), (2)) INSERT INTO t SELECT * FROM two;
            CREATE TABLE copied AS SELECT * FROM t;
            START TRANSACTION; TRUNCATE t; END;
            -- Nothing follows.
            """).lines())
                .containsExactly(
                        "CREATE TABLE", "INSERT 0 2", "SELECT 2", "START TRANSACTION", "TRUNCATE TABLE", "COMMIT");
    }

    private static String output(OutputFormat format, String sql) throws SQLException, IOException {
        StringWriter out = new StringWriter();
        print(format, sql, out);
        return out.toString();
    }

    private static void print(OutputFormat format, String sql, Writer out) throws SQLException, IOException {
        try (Connection connection = CLUSTER.endpoint().connect()) {
            ScriptRunner runner = new ScriptRunner(
                    connection,
                    InputStream.nullInputStream(),
                    new PrintWriter(out),
                    new PrintWriter(new StringWriter()));
            runner.setFormat(format);
            runner.run(new Script("test", sql));
        }
    }
}
