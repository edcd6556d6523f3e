package dev.mart.cli.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mart.cli.client.Endpoint;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.testing.TestCluster;
import dev.mart.server.session.Activity;
import dev.mart.server.session.Sessions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// The queue in which queries wait when too many run.
class SharingTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    private static final String ENDLESS = "SELECT sum(n % id) FROM one, generate_series(1, 900000000000) AS n";
    private static final String QUICK = "SELECT id FROM one";

    @AutoClose
    private final ExecutorService clients = Executors.newCachedThreadPool();

    @BeforeEach
    void limitQueries() {
        CLUSTER.execute("CREATE DIMENSION TABLE one AS SELECT 7 AS id; CREATE USER ann PASSWORD 'hers' IN ROLE"
                + " pg_read_all_data");
        CLUSTER.execute("ALTER SYSTEM SET max_running_queries = 2");
        CLUSTER.execute("ALTER SYSTEM SET max_waiting_queries = 2");
    }

    @AfterEach
    void cancelQueries() {
        sessions().activity().all().forEach(Activity::cancel);
    }

    @Test
    void theQueueIsBoundedAndAFreePlaceGoesToTheUserWhoHoldsFewest() throws Exception {
        for (int query = 1; query <= 3; query++) {
            var _ = start(CLUSTER.endpoint(), ENDLESS);
            int started = query;
            await().until(() -> sessions().activity().runningCount() == started);
        }
        await().until(() -> sessions().waitingQueries() == 1);
        CLUSTER.assertFails("57014", "SET LOCAL statement_timeout = '50ms'; " + QUICK);

        Future<List<String>> anns = start(CLUSTER.endpoint().as("ann", "hers"), QUICK);
        await().until(() -> sessions().waitingQueries() == 2);
        CLUSTER.assertFails("53000", QUICK);
        CLUSTER.assertQuery("SELECT 1").containsExactly("1");

        sessions().activity().all().stream()
                .filter(activity -> activity.origin().sql().equals(ENDLESS))
                .toList()
                .getLast()
                .cancel();
        assertThat(anns.get(1, TimeUnit.MINUTES)).containsExactly("7");
    }

    @Test
    void openCursorsHoldNoPlace() throws SQLException {
        try (Connection connection = CLUSTER.connect()) {
            connection.setAutoCommit(false);
            for (int cursor = 0; cursor < 5; cursor++) {
                Statement statement = connection.createStatement();
                statement.setFetchSize(1);
                statement.setQueryTimeout(60);
                assertThat(statement
                                .executeQuery("SELECT n + id FROM one, generate_series(1, 900000000000) AS n")
                                .next())
                        .isTrue();
            }
        }
    }

    @Test
    void onlyAnAdministratorCanLiftTheLimits() {
        CLUSTER.assertFails("55P02", "SET max_running_queries = 100");
        CLUSTER.assertFails("55P02", "ALTER ROLE ann SET max_running_queries = 100");
    }

    private Future<List<String>> start(Endpoint user, String sql) {
        return clients.submit(() -> {
            try (Connection connection = user.connect()) {
                return QueryResult.of(connection, sql).lines();
            }
        });
    }

    private static Sessions sessions() {
        return CLUSTER.nodes().naming().sessions();
    }
}
