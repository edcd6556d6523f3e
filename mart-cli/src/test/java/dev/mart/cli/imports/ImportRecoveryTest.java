package dev.mart.cli.imports;

import static dev.mart.cli.imports.Runs.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.harness.PostgresServer;
import dev.mart.cli.testing.Requirements;
import dev.mart.cli.testing.TestCluster;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// An import that is stopped at any step and run again holds each source row exactly once.
class ImportRecoveryTest {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.ofWorkers(1);

    private static final String LAST_STEP = "record the run";

    @BeforeEach
    void createTables() {
        cluster.execute("CREATE TABLE source (id int, n int); CREATE TABLE sale (id int, n int)");
    }

    @AfterEach
    void dropImports() {
        Runs.dropAll(cluster);
    }

    @Test
    void theNextLeaderFinishesWhateverStepTheLastOneDiedAt() throws Exception {
        Requirements.postgresServer();
        try (PostgresServer server = PostgresServer.start();
                Connection source = server.endpoint().connect();
                Statement statement = source.createStatement()) {
            Endpoint endpoint = server.endpoint();
            statement.execute("CREATE TABLE source AS SELECT 0 AS id, 0 AS n");
            cluster.execute(
                    "CREATE IMPORT i INTO sale (url '%s', user '%s', password '%s', table source, watermark n, late 2)"
                            .formatted(endpoint.jdbcUrl(), endpoint.user(), endpoint.password()));
            assertThat(run(cluster, "i")).isOne();
            List<String> steps = new ArrayList<>();
            while (!steps.contains(LAST_STEP)) {
                statement.execute("INSERT INTO source VALUES " + newRows(steps.size() + 1));
                AtomicInteger count = new AtomicInteger();
                steps.add(runAndLoseTheLeader(_ -> count.getAndIncrement() == steps.size()));
                assertThat(rows("sale"))
                        .as("after a death at %s", steps.getLast())
                        .isEqualTo(QueryResult.of(source, "SELECT * FROM source ORDER BY 1, 2")
                                .lines());
            }
            assertThat(steps).contains("connect to the source", "read from the source", "move the watermark", "COMMIT");
            assertThat(Runs.history(cluster, "i"))
                    .filteredOn("manual|interrupted"::equals)
                    .hasSize(steps.size() - 1);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "table source, watermark n, late 2",
                "table source, watermark n, late 2, key id",
                "table source, watermark n, late 2, key id, mode upsert",
                "table source, mode replace",
                "files 'each-step/*'"
            })
    void aRunThatFailsAtAnyStepCanBeRepeated(String options) throws IOException {
        Path folder = Files.createDirectories(cluster.importFolder().resolve("each-step"));
        MoreFiles.deleteDirectoryContents(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        cluster.execute("CREATE IMPORT i INTO sale (" + options + ")");
        AtomicReference<String> stoppedAt = new AtomicReference<>();
        for (int step = 1; !LAST_STEP.equals(stoppedAt.get()); step++) {
            List<String> before = rows("sale");
            cluster.execute("INSERT INTO source VALUES " + newRows(step));
            Files.writeString(
                    folder.resolve(step + ".csv"),
                    "id,n\n" + newRows(step).replace("), ", "\n").replaceAll("[() ]", ""));
            stoppedAt.set(null);
            atStep(step, name -> {
                stoppedAt.set(name);
                throw SqlError.of(SqlState.IO_ERROR, "stopped");
            });
            cluster.execute("RUN IMPORT i NOWAIT");
            Runs.awaitIdle(cluster);
            assertThat(stoppedAt).doesNotHaveNullValue();
            boolean committed = Runs.history(cluster, "i").getLast().equals("manual|succeeded");
            assertThat(committed).as("committed before %s", stoppedAt).isEqualTo(LAST_STEP.equals(stoppedAt.get()));
            assertThat(rows("sale")).isEqualTo(committed ? rows("source") : before);
            cluster.execute("RUN IMPORT i");
            assertThat(rows("sale")).as("after a stop at %s", stoppedAt).isEqualTo(rows("source"));
        }
    }

    /// With no watermark or key, nothing but the table's mark can tell the next leader not to add the rows again.
    @Test
    void aRunThatCommittedJustBeforeItsLeaderDiedIsNotRepeated() throws Exception {
        cluster.execute("INSERT INTO source VALUES (1, 1)");
        cluster.execute("CREATE IMPORT i INTO sale (table source)");
        assertThat(runAndLoseTheLeader(LAST_STEP::equals)).isEqualTo(LAST_STEP);
        assertThat(Runs.history(cluster, "i")).containsExactly("manual|succeeded");
        assertThat(rows("sale")).containsExactly("1|1");
    }

    @Test
    void theNextLeaderKeepsTheSchedule() {
        cluster.execute("CREATE IMPORT i INTO sale (table source, key id, schedule '* * * * * *')");
        cluster.restart();
        cluster.execute("INSERT INTO source VALUES (1, 1)");
        Runs.until(() -> rows("sale").equals(List.of("1|1")));
    }

    @Test
    void aBackupHoldsImportsAndTheirWatermarks(@TempDir Path backup) {
        cluster.execute("INSERT INTO source VALUES (1, 5)");
        cluster.execute("CREATE IMPORT i INTO sale (table source, watermark n, schedule '0 0 1 1 *')");
        assertThat(run(cluster, "i")).isOne();
        cluster.nodes().naming().database().backup(backup);
        cluster.execute("DROP IMPORT i");
        cluster.dropEverything();
        cluster.nodes().naming().database().restore(backup);
        cluster.assertQuery("SELECT name, paused, watermark FROM mart.imports").containsExactly("i|t|5");
        cluster.execute("INSERT INTO source VALUES (2, 5)");
        assertThat(run(cluster, "i")).isOne();
        assertThat(Runs.history(cluster, "i")).hasSize(2);
    }

    /// Holds a run at the step that `fatal` picks, and shuts the database under it. Returns the step once a new leader
    /// has no run left to finish.
    private static String runAndLoseTheLeader(Predicate<String> fatal) throws Exception {
        CompletableFuture<String> reached = new CompletableFuture<>();
        CompletableFuture<Void> dead = new CompletableFuture<>();
        Runs.onStep(cluster, step -> {
            if (fatal.test(step) && reached.complete(step)) {
                dead.join();
            }
        });
        cluster.execute("RUN IMPORT i NOWAIT");
        String step = reached.get(1, TimeUnit.MINUTES);
        cluster.disconnect();
        cluster.nodes().naming().database().close();
        dead.complete(null);
        cluster.nodes().stopNaming();
        cluster.nodes().startNaming();
        cluster.nodes().awaitReady();
        Runs.awaitIdle(cluster);
        return step;
    }

    private static void atStep(int number, Consumer<String> action) {
        AtomicInteger count = new AtomicInteger();
        Runs.onStep(cluster, name -> {
            if (count.incrementAndGet() == number) {
                action.accept(name);
            }
        });
    }

    /// One row that is late, one that ties with the watermark, and one that moves it.
    private static String newRows(int round) {
        return "(%d, %d), (%d, %d), (%d, %d)"
                .formatted(3 * round, round - 2, 3 * round + 1, round - 1, 3 * round + 2, round);
    }

    private static List<String> rows(String table) {
        return cluster.query("SELECT * FROM " + table + " ORDER BY 1, 2");
    }
}
