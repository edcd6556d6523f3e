package dev.mart.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.mart.cli.testing.TestCluster;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.aligned.AlignedColumns;
import dev.mart.server.cluster.Database;
import dev.mart.server.cluster.Snapshot;
import dev.mart.server.cluster.Transaction;
import dev.mart.server.leader.Waiting;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/// Deletes, updates and labels while other sessions and compaction are at work.
class ChangesTest {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.ofWorkers(3).withReplicas(2);

    private interface Work {
        void run(Statement statement) throws Exception;
    }

    @Test
    void readersSeeADayAsItWasOrAsItIsReloaded() throws Exception {
        cluster.execute("CREATE TABLE sale (id int, day int, version int) FRAGMENT BY (id)");
        cluster.execute("INSERT INTO sale SELECT n, n % 3, 0 FROM generate_series(1, 900) AS n");
        Set<String> seen = whileReading(
                "SELECT count(*) || ' ' || count(DISTINCT version) FILTER (WHERE day = 1), max(version) FROM sale",
                statement -> {
                    for (int version = 1; version <= 10; version++) {
                        statement.execute("BEGIN");
                        assertThat(statement.executeUpdate("DELETE FROM sale WHERE day = 1"))
                                .isEqualTo(300);
                        statement.execute(
                                "INSERT INTO sale SELECT n, 1, " + version + " FROM generate_series(1, 900, 3) AS n");
                        statement.execute("COMMIT");
                    }
                });
        assertThat(seen).hasSizeGreaterThan(1).allMatch(answer -> answer.startsWith("900 1|"));
    }

    @Test
    void noQueryMixesTwoVersionsOfADimension() throws Exception {
        cluster.execute("CREATE DIMENSION TABLE shop (id int PRIMARY KEY, version int)");
        cluster.execute("INSERT INTO shop SELECT n, 0 FROM generate_series(0, 49) AS n");
        cluster.execute(
                "CREATE TABLE sale FRAGMENT BY (id) AS SELECT n AS id, n % 50 AS shop FROM generate_series(1, 1000) AS"
                        + " n");
        Set<String> seen = whileReading(
                "SELECT count(*) || ' ' || max(version) - min(version), max(version) FROM sale JOIN shop ON shop.id ="
                        + " sale.shop",
                statement -> {
                    for (int round = 0; round < 10; round++) {
                        statement.execute("BEGIN");
                        statement.execute("UPDATE shop SET version = version + 1 WHERE id < 25");
                        statement.execute("UPDATE shop SET version = version + 1 WHERE id >= 25");
                        statement.execute("COMMIT");
                    }
                });
        assertThat(seen).hasSizeGreaterThan(1).allMatch(answer -> answer.startsWith("1000 0|"));
    }

    @Test
    void concurrentWritersLoseNoUpdateAndCompactionKeepsUp() throws Exception {
        cluster.execute("CREATE TABLE counter (id int PRIMARY KEY, n int)");
        cluster.execute("INSERT INTO counter SELECT n, 0 FROM generate_series(1, 100) AS n");
        inParallel(Stream.of(
                        "UPDATE counter SET n = n + 1 WHERE id IN (1, %d)",
                        "INSERT INTO counter VALUES (1, 1), (%d, 1) ON CONFLICT (id) DO UPDATE SET n = counter.n + 1",
                        "MERGE INTO counter USING (VALUES (1), (%d)) AS v (k) ON id = k WHEN MATCHED THEN UPDATE SET n"
                                + " = n + 1")
                .<Work>map(sql -> statement -> {
                    for (int id = 2; id < 22; id++) {
                        assertThat(statement.executeUpdate(sql.formatted(id))).isEqualTo(2);
                    }
                })
                .toList());
        String totals = "SELECT count(*), max(n), sum(n) FROM counter";
        cluster.assertQuery(totals).containsExactly("100|60|120");
        awaitParts("counter", parts -> parts.size() < 20);
        cluster.assertQuery(totals).containsExactly("100|60|120");
        cluster.assertFails("23505", "INSERT INTO counter VALUES (1, 0)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TABLE", "DIMENSION TABLE"})
    void deletesHoldAcrossCompactionBackupAndRestart(String kind, @TempDir Path backup) {
        cluster.execute("CREATE " + kind + " t (id int PRIMARY KEY)");
        cluster.execute("INSERT INTO t SELECT generate_series(1, 70000)");
        String totals = "SELECT count(*), sum(id) FROM t";
        for (int i = 0; i < 9; i++) {
            // The merged bitmaps will come before these rows, and yet delete some of them.
            cluster.execute("INSERT INTO t SELECT n FROM generate_series(70006, 70030) AS n WHERE " + (i == 3));
            assertThat(cluster.execute("DELETE FROM t WHERE id % 100 = " + i)).isEqualTo(i < 6 ? 700 : 701);
        }
        List<String> expected =
                cluster.query("SELECT count(*), sum(id) FROM generate_series(1, 70030) AS id WHERE id % 100 > 8");
        // The bitmaps become one part, and the rows stay as they are.
        awaitParts("t", parts -> parts.size() <= 4);
        assertThat(parts("t").getFirst().rows()).isEqualTo(70000);
        cluster.assertQuery(totals).isEqualTo(expected);

        var _ = database().backup(backup);
        cluster.execute("DROP TABLE t");
        var _ = database().restore(backup);
        cluster.restart();
        cluster.assertQuery(totals).isEqualTo(expected);

        cluster.execute("DELETE FROM t WHERE id > 1000");
        awaitParts("t", parts -> parts.size() == 1 && parts.getFirst().rows() == 910);
        cluster.assertQuery("SELECT count(*), max(id) FROM t").containsExactly("910|999");
        cluster.execute("INSERT INTO t VALUES (1)");
    }

    @Test
    void aBackupThatIsTakenDuringWritesHoldsOneVersion(@TempDir Path folder) throws Exception {
        cluster.execute("""
            CREATE TABLE sale FRAGMENT BY (id) AS SELECT n AS id, 0 AS version FROM generate_series(1, 100) AS n;
            CREATE DIMENSION TABLE edition AS SELECT 0 AS version
            """);
        AtomicBoolean written = new AtomicBoolean();
        inParallel(List.of(
                statement -> {
                    try {
                        for (int round = 0; round < 5; round++) {
                            statement.execute(
                                    "UPDATE sale SET version = version + 1; UPDATE edition SET version = version + 1");
                            database().reconcile();
                        }
                    } finally {
                        written.set(true);
                    }
                },
                _ -> {
                    do {
                        var _ = database().backup(folder);
                    } while (!written.get());
                }));
        cluster.dropEverything();
        var _ = database().restore(folder);
        cluster.assertQuery("SELECT count(*) FROM sale JOIN edition USING (version)")
                .containsExactly("100");
    }

    @Test
    void aTableAtRestAfterManySmallCommitsHasOnePart() {
        cluster.execute("CREATE TABLE sale (id int) FRAGMENT BY (id)");
        for (int id = 1; id <= 11; id++) {
            cluster.execute("INSERT INTO sale VALUES (" + id + ")");
            awaitParts("sale", parts -> parts.size() < 8);
        }
        awaitParts("sale", parts -> parts.size() == 1);
        cluster.assertQuery("SELECT count(*), sum(id) FROM sale").containsExactly("11|66");
    }

    @Test
    void aKeyHoldsInATableTooLargeToIndex() {
        long top = (1L << 60) + 1; // Rounds down as a double.
        cluster.execute("CREATE TABLE sale (id bigint PRIMARY KEY)");
        cluster.execute("INSERT INTO sale SELECT generate_series(1, 1100000)");
        cluster.execute("INSERT INTO sale VALUES (0); INSERT INTO sale VALUES (2000000), (" + top + ")");
        for (String keys : List.of("(7)", "(2000000)", "(" + top + ")", "(2 * " + top + "), (2 * " + top + ")")) {
            cluster.assertFails("23505", "INSERT INTO sale VALUES " + keys);
        }
        cluster.assertFails("23505", ("INSERT INTO sale VALUES (2 * " + top + ");").repeat(2));
        cluster.assertFails("23505", "UPDATE sale SET id = 3 * " + top + " WHERE id < 2");
        assertThat(cluster.queryLong("SELECT count(*) FROM sale")).isEqualTo(1_100_003);
    }

    @Test
    void aBatchReturnsItsRowsAndTakesEachTransactionsTime() throws SQLException {
        cluster.execute("CREATE TABLE sale (id int, loaded timestamptz DEFAULT now(), luck float8 DEFAULT random())");
        Set<String> returned = new HashSet<>();
        try (PreparedStatement insert =
                cluster.connection().prepareStatement("INSERT INTO sale VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
            for (int id = 0; id < 30; id++) {
                insert.setInt(1, id);
                insert.addBatch();
                if (id % 10 == 9) {
                    assertThat(insert.executeBatch()).hasSize(10).containsOnly(1);
                    for (ResultSet rows = insert.getGeneratedKeys(); rows.next(); ) {
                        returned.add(rows.getInt("id") + "|" + (long) (rows.getDouble("luck") * 1e9));
                    }
                }
            }
        }
        cluster.assertQuery("SELECT id, floor(luck * 1e9)::bigint FROM sale")
                .hasSize(30)
                .hasSameElementsAs(returned);
        cluster.assertQuery("SELECT count(DISTINCT loaded), count(DISTINCT luck) FROM sale")
                .containsExactly("3|30");
    }

    @Test
    void oneTransactionCanChangeItsOwnRowsManyTimes() {
        cluster.execute("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t SELECT generate_series(1, 40), 0");
        cluster.execute("BEGIN");
        for (int id = 1; id <= 20; id++) {
            cluster.execute("UPDATE t SET n = n + 1 WHERE id IN (0, " + id + ", " + (id + 1) + ")");
        }
        cluster.execute("COMMIT");
        assertThat(parts("t")).hasSizeLessThan(20);
        cluster.assertQuery("SELECT count(*), sum(n), max(n) FROM t").containsExactly("40|40|2");
    }

    @Test
    void alignedColumnsLeaveOutDeletedRows() {
        cluster.execute("CREATE DIMENSION TABLE shop (id int PRIMARY KEY, city text)");
        cluster.execute("INSERT INTO shop SELECT n, 'city ' || n % 2 FROM generate_series(0, 9) AS n");
        cluster.execute("CREATE TABLE sale AS SELECT n AS id, n % 10 AS shop FROM generate_series(1, 10000) AS n");
        String star = "SELECT count(*) FROM sale JOIN shop ON shop.id = sale.shop WHERE city = 'city 1'";
        AlignedColumns aligned = cluster.memory().alignedColumns();
        long before = aligned.usedBytes();
        assertThat(Waiting.until(
                        () -> cluster.queryLong(star) == 5000 && aligned.usedBytes() > before + 10000,
                        Duration.ofSeconds(30)))
                .isTrue();
        assertThat(cluster.execute(
                        "DELETE FROM sale USING shop WHERE shop.id = sale.shop AND city = 'city 1' AND sale.id"
                                + " <= 1000"))
                .isEqualTo(500);
        assertThat(cluster.queryLong(star)).isEqualTo(4500);
        cluster.execute("DELETE FROM shop WHERE id = 1; UPDATE shop SET city = 'city 1' WHERE id IN (2, 4)");
        for (int run = 0; run < 5; run++) {
            assertThat(cluster.queryLong(star)).isEqualTo(5600);
        }
    }

    @Test
    void aLabelLoadsOnceUntilItsRowsAreTruncated() throws Exception {
        cluster.execute("CREATE TABLE sale (id int)");
        String copy = "COPY sale FROM STDIN (LABEL 'monday')";
        cluster.execute("BEGIN");
        cluster.copyIn(copy, "1\n");
        cluster.execute("ROLLBACK");
        LongAdder loaded = new LongAdder();
        inParallel(Collections.nCopies(
                4,
                statement -> loaded.add(statement
                        .getConnection()
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn(copy, new StringReader("1\n2\n")))));
        assertThat(loaded.sum()).isEqualTo(2);

        cluster.restart();
        try (Connection connection = cluster.connect()) {
            CopyIn repeat = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(copy);
            assertThat(connection.getWarnings().getSQLState()).isEqualTo("42710");
            assertThat(repeat.endCopy()).isZero();
        }
        assertThat(cluster.copyIn("COPY sale FROM STDIN (LABEL 'tuesday')", "3\n"))
                .isEqualTo(1);
        assertThat(cluster.queryLong("SELECT count(*) FROM sale")).isEqualTo(3);
        cluster.execute("TRUNCATE sale");
        assertThat(cluster.copyIn(copy, "1\n")).isEqualTo(1);

        // Sweeping up the old storage leaves the new.
        database().reconcile();
        cluster.restart();
        assertThat(cluster.copyIn(copy, "1\n")).isZero();
        assertThat(cluster.queryLong("SELECT count(*) FROM sale")).isEqualTo(1);
    }

    @Test
    void ofTwoTransactionsThatMoveAMarkOnlyTheFirstCommits() {
        cluster.execute("CREATE TABLE sale (id int)");
        TableDefinition sale = table("sale").definition();
        try (Transaction first = database().begin();
                Transaction second = database().begin()) {
            first.setMark(sale, "watermark", null, "1");
            second.setMark(sale, "watermark", null, "2");
            first.commit();
            assertThatThrownBy(second::commit)
                    .isInstanceOfSatisfying(
                            SqlError.class,
                            error -> assertThat(error.state()).isEqualTo(SqlState.SERIALIZATION_FAILURE));
        }
        assertThat(table("sale").marks()).containsExactly(Map.entry("watermark", "1"));
    }

    @Test
    void appendsPassADeleteButWaitForATruncate() throws Exception {
        cluster.execute("CREATE TABLE sale (id int); INSERT INTO sale VALUES (1), (2)");
        try (Connection connection = cluster.connect();
                Statement other = connection.createStatement()) {
            other.execute("BEGIN; DELETE FROM sale WHERE id = 1; SAVEPOINT a");
            cluster.execute("INSERT INTO sale VALUES (3)");
            other.execute("TRUNCATE sale");
            // A statement that was cancelled while it waited does not spoil the rest of its transaction.
            cluster.execute("BEGIN; SAVEPOINT a; SET LOCAL statement_timeout = 100");
            cluster.assertFails("57014", "INSERT INTO sale VALUES (4)");
            other.execute("ROLLBACK TO a");
            cluster.execute("ROLLBACK TO a; INSERT INTO sale VALUES (5); COMMIT");
            other.execute("COMMIT");
        }
        cluster.assertQuery("SELECT id FROM sale ORDER BY id").containsExactly("2", "3", "5");
    }

    /// The distinct answers that a query gave before, during and after the writes.
    private static Set<String> whileReading(String query, Work writes) throws Exception {
        Set<String> seen = new HashSet<>(cluster.query(query));
        try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
            Future<?> writing = thread.submit(inSession(writes));
            while (!writing.isDone()) {
                seen.addAll(cluster.query(query));
            }
            writing.get();
        }
        seen.addAll(cluster.query(query));
        return seen;
    }

    private static void inParallel(List<Work> sessions) throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(sessions.size())) {
            for (Future<?> session : threads.invokeAll(Lists.transform(sessions, ChangesTest::inSession))) {
                session.get();
            }
        }
    }

    private static Callable<Boolean> inSession(Work work) {
        return () -> {
            try (Connection connection = cluster.connect();
                    Statement statement = connection.createStatement()) {
                work.run(statement);
                return true;
            }
        };
    }

    private static void awaitParts(String table, Predicate<List<Part>> condition) {
        Waiting.until(() -> condition.test(parts(table)), Duration.ofSeconds(30));
        assertThat(parts(table)).matches(parts -> condition.test(List.copyOf(parts)));
    }

    private static List<Part> parts(String name) {
        return table(name).parts();
    }

    private static Table table(String name) {
        try (Transaction transaction = database().begin();
                Snapshot snapshot = transaction.snapshot()) {
            return snapshot.catalog().table(QualifiedName.inPublic(name)).orElseThrow();
        }
    }

    private static Database database() {
        return cluster.nodes().naming().database();
    }
}
