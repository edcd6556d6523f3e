package dev.mart.cli.imports;

import static dev.mart.cli.imports.Runs.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.harness.MariaDbServer;
import dev.mart.cli.harness.PostgresServer;
import dev.mart.cli.testing.Requirements;
import dev.mart.cli.testing.TestCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.util.DefaultTimeZone;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Imports from a real PostgreSQL, and from a real MariaDB through a driver in the driver folder. The JVM is
/// in a zone whose clocks skip from 02:00 to 03:00 on 2025-03-30.
@DefaultTimeZone("Europe/Oslo")
class JdbcImportTest {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.ofWorkers(2);

    private static final Closer SERVERS = Closer.create();
    private static Origin postgres;
    private static Origin mariaDb;

    /// `timestamp` is the server's name for a time to the microsecond with no zone, and `series` selects `n` from 1 to
    /// a billion.
    record Origin(
            String url, String user, String password, Callable<Connection> connector, String timestamp, String series) {
        void execute(String sql) throws Exception {
            try (Connection connection = connector.call();
                    Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
        }

        void define(String table, String options) {
            cluster.execute("CREATE IMPORT i INTO %s (url '%s', user '%s', password '%s', %s)"
                    .formatted(table, url, user, password, options));
        }

        @Override
        public String toString() {
            return url;
        }
    }

    @BeforeAll
    static void startServers() throws Exception {
        Requirements.postgresServer();
        Requirements.mariaDbServer();
        PostgresServer first = PostgresServer.start();
        SERVERS.register(first::close);
        Endpoint endpoint = first.endpoint();
        postgres = new Origin(
                endpoint.jdbcUrl(),
                endpoint.user(),
                endpoint.password(),
                endpoint::connect,
                "timestamp",
                "SELECT generate_series(1, 1000000000) AS n");
        MariaDbServer second = MariaDbServer.start();
        SERVERS.register(second::close);
        mariaDb = new Origin(
                second.url(),
                MariaDbServer.USER,
                second.password(),
                second::connect,
                "datetime(6)",
                "SELECT seq AS n FROM seq_1_to_1000000000");
        Files.copy(second.driverJar(), cluster.driverFolder().resolve("mariadb.jar"));
    }

    @AfterAll
    static void stopServers() throws IOException {
        SERVERS.close();
    }

    static List<Origin> origins() {
        return List.of(postgres, mariaDb);
    }

    @AfterEach
    void clear() throws Exception {
        Runs.dropAll(cluster);
        for (Origin origin : origins()) {
            origin.execute("DROP TABLE IF EXISTS orders");
        }
    }

    @ParameterizedTest
    @MethodSource("origins")
    void aTransactionThatCommitsLateIsNotMissed(Origin origin) throws Exception {
        origin.execute("CREATE TABLE orders (id int, Changed " + origin.timestamp() + ")");
        cluster.execute("CREATE TABLE sale (id int, changed timestamp) FRAGMENT BY (id)");
        origin.define("sale", "table orders, watermark changed, late '5 minutes'");
        try (Connection slow = origin.connector().call();
                Statement statement = slow.createStatement()) {
            slow.setAutoCommit(false);
            statement.execute("INSERT INTO orders VALUES (1, '2025-03-30 02:25:00.000001')");
            origin.execute("INSERT INTO orders VALUES (2, '2025-03-30 02:30:00.000001'), (3, '2025-03-30 02:28:00')");
            assertThat(run(cluster, "i")).isEqualTo(2);
            slow.commit();
        }
        origin.execute("INSERT INTO orders VALUES (4, '2025-03-30 02:30:00.000001')");
        assertThat(run(cluster, "i")).isEqualTo(2);
        assertThat(run(cluster, "i")).isZero();
        cluster.assertQuery("SELECT id FROM sale ORDER BY id").containsExactly("1", "2", "3", "4");
        cluster.assertQuery("SELECT watermark FROM mart.imports").containsExactly("2025-03-30 02:30:00.000001");
    }

    @ParameterizedTest
    @MethodSource("origins")
    void aWatermarkThatTheTableRoundsMissesNothing(Origin origin) throws Exception {
        origin.execute("CREATE TABLE orders (id int, changed " + origin.timestamp() + ")");
        cluster.execute("CREATE TABLE sale (id int, changed timestamptz(0))");
        origin.define("sale", "table orders, watermark changed");
        origin.execute("INSERT INTO orders VALUES (1, '2025-01-01 10:00:00.2'), (2, '2025-01-01 10:00:00.6')");
        assertThat(run(cluster, "i")).isEqualTo(2);
        origin.execute("INSERT INTO orders VALUES (2, '2025-01-01 10:00:00.7')");
        assertThat(run(cluster, "i")).isOne();
    }

    @ParameterizedTest
    @MethodSource("origins")
    void valuesArriveAsTheyAre(Origin origin) throws Exception {
        origin.execute(
                "CREATE TABLE orders (id bigint, price decimal(30, 10), ratio double precision, paid boolean, day"
                        + " date, at time(6), note text)");
        try (Connection connection = origin.connector().call();
                PreparedStatement insert = connection.prepareStatement("""
                    INSERT INTO orders VALUES (1, NULL, NULL, NULL, NULL, NULL, NULL), (2, 0.0000000001, 1e300, false, '1582-10-10', '00:00', ''),
                        (9223372036854775806, -12345678901234567890.0123456789, 0.1, true, '2024-02-29', '23:59:59.999999', ?)\
                    """)) {
            insert.setString(1, "a\tb\r\n\\N \\. 'é' 😀");
            insert.execute();
        }
        cluster.execute(
                "CREATE DIMENSION TABLE sale (id bigint PRIMARY KEY, price numeric(30, 10), ratio float8, paid bool,"
                        + " day date, at time, note text)");
        origin.define("sale", "query 'SELECT * FROM orders;', mode upsert, watermark id");
        assertThat(run(cluster, "i")).isEqualTo(3);
        cluster.assertQuery("SELECT * FROM sale ORDER BY id")
                .containsExactly(
                        "1|NULL|NULL|NULL|NULL|NULL|NULL",
                        "2|0.0000000001|1e+300|f|1582-10-10|00:00:00|(empty)",
                        "9223372036854775806|-12345678901234567890.0123456789|0.1|t|2024-02-29|23:59:59.999999|"
                                + "a\tb\\r\\n\\N \\. 'é' 😀");
        origin.execute("UPDATE orders SET id = id + 1 WHERE id > 2");
        assertThat(run(cluster, "i")).isOne();
    }

    @Test
    void aTimeOnNoDayOfTheCalendarFailsTheRun() throws Exception {
        mariaDb.execute("CREATE TABLE orders (changed datetime); INSERT INTO orders VALUES ('2024-03-00 01:00:00')");
        cluster.execute("CREATE TABLE sale (changed timestamp)");
        mariaDb.define("sale", "table orders");
        assertThat(cluster.assertFails("HV000", "RUN IMPORT i").getMessage()).contains("could not read the source");
    }

    @Test
    void aDriverComesOnlyFromTheFolderAndNeedsNoRestart(@TempDir Path aside) throws Exception {
        mariaDb.execute("CREATE TABLE orders AS SELECT 1 AS id");
        cluster.execute("CREATE TABLE sale (id int)");
        mariaDb.define("sale", "table orders");
        Path jar = cluster.driverFolder().resolve("mariadb.jar");
        Path moved = Files.move(jar, aside.resolve("mariadb.jar"));
        try {
            assertThat(cluster.assertFails("55000", "RUN IMPORT i").getMessage())
                    .contains("no JDBC driver");
        } finally {
            Files.move(moved, jar);
        }
        assertThat(run(cluster, "i")).isOne();
    }

    /// A driver that read all of this source first would never get to the second piece.
    @ParameterizedTest
    @MethodSource("origins")
    void rowsStreamAndACancelledRunLeavesTheSource(Origin origin) {
        cluster.execute("CREATE TABLE sale (n bigint)");
        origin.define("sale", "query '" + origin.series() + "'");
        AtomicInteger pieces = new AtomicInteger();
        Runs.onStep(cluster, step -> pieces.addAndGet(step.equals("read from the source") ? 1 : 0));
        cluster.execute("RUN IMPORT i NOWAIT");
        Runs.until(() -> pieces.get() > 3);
        cluster.execute("CANCEL IMPORT i");
        Runs.awaitIdle(cluster);
        assertThat(Runs.history(cluster, "i")).containsExactly("manual|cancelled");
        cluster.assertQuery("SELECT count(*) FROM sale").containsExactly("0");
    }

    @ParameterizedTest
    @MethodSource("origins")
    void failuresNameTheirCause(Origin origin) throws Exception {
        cluster.execute("CREATE TABLE sale (id int)");
        origin.define("sale", "table orders, watermark id");
        assertThat(cluster.assertFails("HV000", "RUN IMPORT i").getMessage()).contains("orders");
        origin.execute("CREATE TABLE orders (id text, extra int)");
        assertThat(cluster.assertFails("42804", "RUN IMPORT i").getMessage()).contains("\"id\"");
        cluster.execute("ALTER IMPORT i RESET (watermark)");
        assertThat(cluster.assertFails("42703", "RUN IMPORT i").getMessage()).contains("\"extra\"");
        cluster.execute("ALTER IMPORT i SET (password 'wrong')");
        assertThat(cluster.assertFails("HV000", "RUN IMPORT i").getMessage())
                .contains("could not connect to the source");
        cluster.execute("ALTER IMPORT i SET (url 'jdbc:unknown:x') RESET (password)");
        assertThat(cluster.assertFails("55000", "RUN IMPORT i").getMessage()).contains("--driver-folder");
    }

    @Test
    void thePasswordIsNowhereToBeSeen(@TempDir Path backup) throws Exception {
        String password = postgres.password();
        cluster.execute("CREATE TABLE sale (id int)");
        // The source answers this query with an error that quotes the password.
        postgres.execute("CREATE TABLE orders AS SELECT '" + password + "'::text AS id");
        postgres.define("sale", "query 'SELECT id::int FROM orders'");
        List<String> seen = new ArrayList<>();
        seen.add(cluster.assertFails("HV000", "RUN IMPORT i").getMessage());
        seen.add(cluster.assertFails("42601", "ALTER IMPORT i SET (password x '" + password + "')")
                .getMessage());
        seen.add(cluster.assertFails("22023", "ALTER IMPORT i SET (url '%s/other')".formatted(postgres.url()))
                .getMessage());
        for (String url : List.of(
                postgres.url() + "?password=" + password, postgres.url().replace("//", "//me:" + password + "@"))) {
            seen.add(cluster.assertFails("22023", "ALTER IMPORT i SET (url '" + url + "') RESET (password)")
                    .getMessage());
        }
        seen.addAll(cluster.query("SELECT * FROM mart.imports"));
        seen.addAll(cluster.query("SELECT * FROM mart.import_runs"));
        cluster.nodes()
                .naming()
                .sessions()
                .activity()
                .all()
                .forEach(activity -> seen.add(activity.origin().sql()));
        cluster.nodes().naming().database().backup(backup);
        for (Path root : List.of(backup, cluster.nodes().namingFolder().resolveSibling("zookeeper"))) {
            List<String> files = new ArrayList<>();
            for (Path file : MoreFiles.fileTraverser().breadthFirst(root)) {
                files.add(Files.isRegularFile(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "");
            }
            assertThat(files.stream().anyMatch(text -> text.contains("sealedPassword")))
                    .as("the import is in %s", root)
                    .isTrue();
            seen.addAll(files);
        }
        assertThat(seen.getFirst()).contains("invalid input syntax", "********");
        assertThat(seen.stream().filter(text -> text.contains(password))).isEmpty();
    }
}
