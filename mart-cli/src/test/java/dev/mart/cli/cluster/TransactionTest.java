package dev.mart.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mart.cli.client.QueryResult;
import dev.mart.cli.testing.TestCluster;
import dev.mart.server.cluster.Database;
import dev.mart.server.cluster.Snapshot;
import dev.mart.server.cluster.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.ofWorkers(3).withReplicas(2);

    @Test
    void othersSeeNothingUntilTheCommitAndThenEverything() throws SQLException {
        try (Connection writer = begin()) {
            run(writer, "CREATE TABLE sale (id int) FRAGMENT BY (id); INSERT INTO sale VALUES (1), (2)");
            assertThat(QueryResult.of(writer, "SELECT sum(id) FROM sale").lines())
                    .containsExactly("3");
            cluster.assertFails("42P01", "SELECT * FROM sale");
            writer.commit();
            run(writer, "INSERT INTO sale SELECT id + 2 FROM sale");
            cluster.execute("INSERT INTO sale VALUES (100)");
            assertThat(QueryResult.of(writer, "SELECT sum(id) FROM sale").lines())
                    .containsExactly("110");
            cluster.assertQuery("SELECT sum(id) FROM sale").containsExactly("103");
        }
        cluster.assertQuery("SELECT sum(id) FROM sale").containsExactly("103");
    }

    @Test
    void readersNeverSeePartOfACommitWhileWritersAndCompactionRun() throws Exception {
        cluster.execute(
                "CREATE TABLE entry (id int, batch int) FRAGMENT BY (id); CREATE DIMENSION TABLE batch (id int PRIMARY"
                        + " KEY)");
        int batches = 40;
        List<Future<?>> writers = Stream.of(0, 1)
                .<Future<?>>map(parity -> inBackground(() -> {
                    try (Connection writer = begin()) {
                        for (int batch = parity; batch < batches; batch += 2) {
                            run(
                                    writer,
                                    "INSERT INTO entry VALUES (1, %1$d), (2, %1$d), (3, %1$d); INSERT INTO batch VALUES (%1$d)"
                                            .formatted(batch));
                            writer.commit();
                        }
                    }
                    return null;
                }))
                .toList();
        String incomplete =
                "SELECT e.batch FROM entry e LEFT JOIN batch b ON b.id = e.batch GROUP BY e.batch HAVING count(b.id)"
                        + " <> 3";
        Star.soon().pollInSameThread().until(() -> {
            cluster.assertQuery(incomplete).isEmpty();
            return writers.stream().allMatch(Future::isDone)
                    && Star.table(Star.database(cluster), "entry").parts().size() < 10;
        });
        for (Future<?> writer : writers) {
            writer.get();
        }
        cluster.assertQuery("SELECT count(*), sum(batch) FROM entry").containsExactly("120|2340");
    }

    @Test
    void aTransactionThatWritesAndReadsInTurnCommitsFewParts() throws SQLException {
        cluster.execute("CREATE TABLE sale (id int)");
        try (Connection writer = begin()) {
            for (int id = 1; id <= 30; id++) {
                run(writer, "INSERT INTO sale VALUES (" + id + ")");
                assertThat(QueryResult.of(writer, "SELECT count(*) FROM sale").lines())
                        .containsExactly("" + id);
            }
            writer.commit();
        }
        assertThat(Star.table(Star.database(cluster), "sale").parts()).hasSizeLessThan(12);
        cluster.assertQuery("SELECT sum(id) FROM sale").containsExactly("465");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DIMENSION TABLE", "TABLE"})
    void aWriterOfAKeyWaitsForTheOutcomeOfAnother(String kind) throws Exception {
        cluster.execute("CREATE " + kind + " shop (id int PRIMARY KEY)");
        try (Connection first = begin()) {
            run(first, "INSERT INTO shop VALUES (1)");
            Future<Long> second = inBackground(() -> cluster.execute("INSERT INTO shop VALUES (1)"));
            assertWaits(second);
            first.rollback();
            assertThat(second.get()).isEqualTo(1);

            run(first, "INSERT INTO shop VALUES (2)");
            Future<?> third = inBackground(() -> cluster.assertFails("23505", "INSERT INTO shop VALUES (2)"));
            assertWaits(third);
            first.commit();
            third.get();
        }
        cluster.assertQuery("SELECT id FROM shop ORDER BY id").containsExactly("1", "2");
    }

    @Test
    void aLockedTableCanBeReadAndWrittenBackWithoutLosingAnUpdate() throws Exception {
        cluster.execute("CREATE TABLE counter AS SELECT 1 AS n");
        try (Connection first = begin()) {
            run(first, "LOCK counter IN EXCLUSIVE MODE");
            cluster.assertQuery("TABLE counter").containsExactly("1");
            Future<Long> second = inBackground(() -> cluster.execute("UPDATE counter SET n = n + 10"));
            assertWaits(second);
            run(first, "UPDATE counter SET n = 2");
            first.commit();
            assertThat(second.get()).isEqualTo(1);
        }
        cluster.assertQuery("TABLE counter").containsExactly("12");
    }

    @Test
    void aLockCycleFailsOneTransactionAndLetsTheOtherGoOn() throws Exception {
        cluster.execute("CREATE DIMENSION TABLE a (id int PRIMARY KEY); CREATE DIMENSION TABLE b (id int PRIMARY KEY)");
        try (Connection first = begin();
                Connection second = begin()) {
            run(first, "INSERT INTO a VALUES (1)");
            run(second, "INSERT INTO b VALUES (1)");
            Future<String> firstOutcome = inBackground(() -> outcome(first, "INSERT INTO b VALUES (1); COMMIT"));
            assertThat(List.of(outcome(second, "INSERT INTO a VALUES (1); COMMIT"), firstOutcome.get()))
                    .containsExactlyInAnyOrder("00000", "40P01");
        }
        cluster.assertQuery("SELECT * FROM a, b").containsExactly("1|1");
    }

    @Test
    void aDropThatWaitedDropsTheTableThatThenHasTheName() throws Exception {
        cluster.execute("CREATE TABLE sale (id int)");
        try (Connection replacer = begin()) {
            run(replacer, "DROP TABLE sale; CREATE TABLE sale (name text)");
            Future<Long> drop = inBackground(() -> cluster.execute("DROP TABLE sale"));
            assertWaits(drop);
            replacer.commit();
            drop.get();
        }
        cluster.assertFails("42P01", "SELECT * FROM sale");
    }

    @Test
    void aWaitForALockCanBeCancelled() throws SQLException {
        cluster.execute("CREATE DIMENSION TABLE shop (id int PRIMARY KEY)");
        try (Connection holder = begin()) {
            run(holder, "INSERT INTO shop VALUES (1)");
            cluster.execute("SET statement_timeout = 100");
            cluster.assertFails("57014", "DROP TABLE shop");
        }
    }

    @Test
    void aCommitFailsWholeIfAnotherHasTakenItsNameOrDroppedItsTable() throws SQLException {
        cluster.execute("CREATE TABLE kept (id int); CREATE TABLE dropped (id int)");
        try (Connection late = begin()) {
            run(late, "INSERT INTO kept VALUES (1); CREATE TABLE twin (id int)");
            cluster.execute("CREATE TABLE twin (name text)");
            assertThat(outcome(late, "COMMIT")).isEqualTo("42P07");

            run(late, "INSERT INTO kept VALUES (1); INSERT INTO dropped VALUES (1)");
            cluster.execute("DROP TABLE dropped");
            assertThat(outcome(late, "COMMIT")).isEqualTo("40001");
        }
        cluster.assertQuery("SELECT * FROM kept").isEmpty();
    }

    @Test
    void segmentsAreKeptWhileAnythingNeedsThemAndNoLonger() throws SQLException {
        Database database = Star.database(cluster);
        Star.load(cluster);
        try (Connection writer = begin()) {
            run(
                    writer,
                    "CREATE TABLE copy (id bigint) FRAGMENT BY (id); INSERT INTO copy SELECT id FROM sale; SELECT"
                            + " count(*) FROM copy");
            try (Transaction reader = database.begin();
                    Snapshot _ = reader.snapshot()) {
                database.reconcile();
                long stored = Star.storedSegments(database);
                assertThat(stored)
                        .as("two tables of 32 segments twice, and a dimension on four nodes")
                        .isEqualTo(132);
                cluster.execute("DROP TABLE sale, shop");
                database.reconcile();
                assertThat(Star.storedSegments(database)).isEqualTo(stored);
            }
            database.reconcile();
            assertThat(Star.storedSegments(database)).isEqualTo(64);
            assertThat(QueryResult.of(writer, "SELECT count(*) FROM copy").lines())
                    .containsExactly("" + Star.SALES);

            assertThat(outcome(writer, "INSERT INTO copy SELECT 1 / (id - 5000) FROM copy"))
                    .isEqualTo("22012");
            writer.rollback();
        }
        database.reconcile();
        assertThat(Star.storedSegments(database)).isZero();
    }

    private static Connection begin() throws SQLException {
        Connection connection = cluster.connect();
        connection.setAutoCommit(false);
        return connection;
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String outcome(Connection connection, String sql) {
        try {
            run(connection, sql);
            return "00000";
        } catch (SQLException e) {
            return e.getSQLState();
        }
    }

    private static <T> Future<T> inBackground(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.startVirtualThread(task);
        return task;
    }

    private static void assertWaits(Future<?> statement) {
        assertThatThrownBy(() -> statement.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
    }
}
