package dev.mart.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.MoreCollectors;
import dev.mart.cli.testing.TestCluster;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.type.SqlType;
import dev.mart.node.NodeMemory;
import dev.mart.server.cluster.Database;
import dev.mart.server.cluster.Transaction;
import dev.mart.server.leader.Waiting;
import dev.mart.server.placement.TableInfo;
import dev.mart.server.sql.query.Constants;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// What ALTER TABLE, temporary tables and the limit on dimensions mean for storage and for other sessions.
class AlterationTest {
    /// Leaves about 8 MB for dimensions.
    @RegisterExtension
    static final TestCluster cluster = TestCluster.ofWorkers(2).withMemory(new NodeMemory(96 << 20));

    @Test
    void columnsComeAndGoWithoutARewriteAndOutlastCompactionAndRestart() {
        cluster.execute("CREATE TABLE t (a int, b text, c int) FRAGMENT BY (c); INSERT INTO t VALUES (1, 'x', 1)");
        cluster.execute("CREATE VIEW v AS SELECT c FROM t");
        String version = info("t").version();
        cluster.execute(
                "ALTER TABLE t DROP a, ADD d int DEFAULT 7; ALTER TABLE t RENAME c TO e; ALTER TABLE t RENAME TO u");
        assertThat(info("u").version()).isEqualTo(version);

        cluster.restart();
        cluster.assertQuery("SELECT * FROM u, v").containsExactly("x|1|7|1");
        for (int e = 2; e <= 8; e++) {
            cluster.execute("INSERT INTO u VALUES ('y', " + e + ", 0)");
        }
        assertThat(Waiting.until(() -> info("u").parts() == 1, Duration.ofSeconds(30)))
                .isTrue();
        cluster.assertQuery("SELECT b, sum(e), sum(d) FROM u GROUP BY b ORDER BY b")
                .containsExactly("x|1|7", "y|35|0");
    }

    @Test
    void aTableStaysReadableWhileItIsLaidOutAnewAndLosesNoAppend() throws Exception {
        cluster.execute("CREATE TABLE t (id int)");
        String copy = "COPY t FROM STDIN (LABEL 'first')";
        cluster.copyIn(copy, "1\n2\n");
        try (ExecutorService thread = Executors.newSingleThreadExecutor();
                Connection connection = cluster.connect();
                Statement other = connection.createStatement()) {
            other.execute("BEGIN; ALTER TABLE t SET DIMENSION");
            assertThat(cluster.queryLong("SELECT count(*) FROM t")).isEqualTo(2);
            Future<Long> append = thread.submit(() -> cluster.execute("INSERT INTO t VALUES (3)"));
            assertThatThrownBy(() -> append.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
            other.execute("COMMIT");
            assertThat(append.get()).isEqualTo(1);
        }
        assertThat(info("t").dimension()).isTrue();
        assertThat(cluster.copyIn(copy, "1\n2\n")).isZero();
        assertThat(cluster.queryLong("SELECT sum(id) FROM t")).isEqualTo(6);
    }

    @Test
    void aTemporaryTableBelongsToItsSession() throws Exception {
        try (Connection connection = cluster.connect();
                Statement other = connection.createStatement()) {
            other.execute("CREATE TEMP TABLE scratch AS SELECT 1 AS n");
            cluster.assertFails("42P01", "SELECT * FROM scratch");
            cluster.assertFails("42501", "SELECT * FROM " + info("scratch").schema() + ".scratch");
        }
        assertThat(Waiting.until(() -> database().tables().isEmpty(), Duration.ofSeconds(30)))
                .isTrue();

        // As if its leader had died.
        try (Transaction transaction = database().begin()) {
            ColumnDefinition column =
                    new ColumnDefinition("n", SqlType.INTEGER, false, Constants.nullOf(SqlType.INTEGER));
            transaction.createTable(new TableDefinition(
                    UUID.randomUUID(),
                    new QualifiedName(QualifiedName.temporarySchema(999), "left"),
                    false,
                    List.of(column),
                    List.of(),
                    List.of(),
                    List.of()));
            transaction.commit();
        }
        cluster.restart();
        assertThat(database().tables()).isEmpty();
    }

    @Test
    void foreignKeysAndIndexesComeWithANotice() throws Exception {
        try (Statement statement = cluster.connection().createStatement()) {
            statement.execute("CREATE TABLE shop (id int PRIMARY KEY); CREATE TABLE sale (shop int REFERENCES shop)");
            assertThat(statement.getWarnings().getMessage())
                    .isEqualTo("foreign key \"sale_shop_fkey\" is recorded but not enforced");
            statement.execute("CREATE INDEX ON sale (shop)");
            assertThat(statement.getWarnings().getMessage()).startsWith("no index is made");
        }
    }

    @Test
    void aDimensionThatWouldNotFitIsRefusedWithAdvice() {
        String sixMegabytes = "INSERT INTO big SELECT repeat(md5(n::text), 30) FROM generate_series(1, 6400) AS n";
        // Rows this wide would fill the little memory that is left for exchanges.
        cluster.execute("SET batch_rows = 64");
        cluster.execute("CREATE DIMENSION TABLE big (body text); " + sixMegabytes);
        assertThat(cluster.assertFails("53200", sixMegabytes).getMessage()).contains("too large", "SET FACT");
        cluster.execute("DELETE FROM big WHERE body > '1'; " + sixMegabytes);
        cluster.execute("ALTER TABLE big SET FACT; " + sixMegabytes);
        assertThat(cluster.assertFails("53200", "ALTER TABLE big SET DIMENSION").getMessage())
                .contains("too large");
        assertThat(cluster.queryLong("SELECT count(*) FROM big WHERE body > '1'"))
                .isGreaterThan(10_000);
    }

    @Test
    void aDimensionCountsAtItsDecodedSize() {
        cluster.execute("SET batch_rows = 64");
        cluster.execute("CREATE DIMENSION TABLE alike (id int, body text)");
        String sixMegabytes = "INSERT INTO alike SELECT 1, repeat('x', 1000) FROM generate_series(1, 6400)";
        cluster.execute(sixMegabytes);
        assertThat(info("alike").bytes()).isLessThan(100_000);
        assertThat(cluster.assertFails("53200", sixMegabytes).getMessage()).contains("too large");
        cluster.assertFails("53200", "ALTER TABLE alike ADD note text DEFAULT repeat('y', 2000)");
        cluster.execute("ALTER TABLE alike DROP body; INSERT INTO alike SELECT 1 FROM generate_series(1, 6400)");
        cluster.assertFails("53200", "INSERT INTO alike SELECT 1 FROM generate_series(1, 500000)");
    }

    private static TableInfo info(String name) {
        return database().tables().stream()
                .filter(table -> table.name().equals(name))
                .collect(MoreCollectors.onlyElement());
    }

    private static Database database() {
        return cluster.nodes().naming().database();
    }
}
