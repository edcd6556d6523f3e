package dev.mart.cli.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.client.Endpoint;
import dev.mart.cli.testing.Reference;
import dev.mart.cli.testing.TestCluster;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// `-Ddifferential.queries` says how many queries to compare on small tables and `-Ddifferential.stars` on large ones,
/// `-Ddifferential.seed` which is the first round, and `-Ddifferential.turns` in how many of the three placements
/// each query on small tables runs.
class DifferentialTest {
    private static final int QUERIES = Integer.getInteger("differential.queries", 250);
    private static final int STAR_QUERIES = Integer.getInteger("differential.stars", 20);
    private static final long FIRST_SEED = Long.getLong("differential.seed", 1);
    private static final int TURNS = Integer.getInteger("differential.turns", 3);
    private static final int QUERIES_PER_ROUND = 125;
    private static final int ROUNDS_PER_PROGRESS_LINE = 20;
    private static final int MAX_DIFFERENCES = 25;

    /// A query that takes this long has hung.
    private static final int PATIENCE_MILLIS = 120_000;

    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(3);

    @RegisterExtension
    static final Reference POSTGRES = new Reference();

    @Test
    void randomQueriesGivePostgresAnswers() throws InterruptedException, ExecutionException {
        Endpoint mart = CLUSTER.endpoint();
        Tally tally = new Tally();
        List<Callable<Void>> rounds = IntStream.range(0, Math.ceilDiv(QUERIES, QUERIES_PER_ROUND))
                .<Callable<Void>>mapToObj(round -> () -> {
                    if (tally.differences.size() < MAX_DIFFERENCES) {
                        run(round, mart, tally);
                    }
                    return null;
                })
                .toList();
        try (ExecutorService clients =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            for (Future<Void> round : clients.invokeAll(rounds)) {
                round.get();
            }
        }
        System.out.println(tally + "; " + tally.features + "; " + tally.planWords);

        assertThat(String.join("\n", tally.differences)).as(tally.toString()).isEmpty();
        assertThat(Feature.values())
                .allSatisfy(feature -> assertThat(tally.features.count(feature))
                        .as("queries with %s", feature)
                        .isGreaterThanOrEqualTo(QUERIES / 10));
        assertThat(tally.planWords.elementSet()).containsExactlyInAnyOrderElementsOf(Tally.PLAN_WORDS);
        assertThat(tally.agreedOnSomeRows.sum()).as("queries with rows").isGreaterThan(QUERIES / 2);
        assertThat(tally.discarded.sum()).as("discarded queries").isLessThan(QUERIES / 10);
    }

    @Test
    void largeTablesGivePostgresAnswers() throws SQLException {
        Tally tally = new Tally();
        for (int done = 0; done < STAR_QUERIES; done += QUERIES_PER_ROUND) {
            try (Connection mart = CLUSTER.endpoint().connect();
                    Connection postgres = POSTGRES.endpoint().connect()) {
                mart.setNetworkTimeout(Runnable::run, PATIENCE_MILLIS);
                new StarRound(FIRST_SEED + done / QUERIES_PER_ROUND, mart, postgres)
                        .run(Math.min(QUERIES_PER_ROUND, STAR_QUERIES - done), tally);
            }
            System.out.println(tally);
        }
        assertThat(String.join("\n", tally.differences)).as(tally.toString()).isEmpty();
        assertThat(tally.agreedOnSomeRows.sum()).as("queries with rows").isGreaterThan(STAR_QUERIES / 2);
        assertThat(CLUSTER.memory().alignedColumns().usedBytes())
                .as("aligned bytes")
                .isGreaterThan(StarRound.FACTS);
    }

    private static void run(int round, Endpoint endpoint, Tally tally) throws SQLException, IOException {
        try (Connection mart = endpoint.connect();
                Connection postgres = POSTGRES.endpoint().connect()) {
            mart.setNetworkTimeout(Runnable::run, PATIENCE_MILLIS);
            new Round(FIRST_SEED + round, mart, postgres)
                    .run(Math.min(QUERIES_PER_ROUND, QUERIES - round * QUERIES_PER_ROUND), TURNS, tally);
        }
        if ((round + 1) % ROUNDS_PER_PROGRESS_LINE == 0) {
            System.out.println(tally);
        }
    }
}
