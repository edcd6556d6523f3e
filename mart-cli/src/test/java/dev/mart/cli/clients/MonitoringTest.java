package dev.mart.cli.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.mart.cli.client.QueryResult;
import dev.mart.cli.testing.TestCluster;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// What the system tables show of sessions and of the cluster, and to whom.
class MonitoringTest {
    private static final String ENDLESS = "SELECT count(*) FROM generate_series(1, 9000000000000)";

    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(2).withReplicas(2);

    @Test
    void aRunningQueryIsSeenAndCancelled() throws Exception {
        try (Connection busy = CLUSTER.connect();
                ExecutorService thread = Executors.newSingleThreadExecutor()) {
            Future<QueryResult> endless = thread.submit(() -> QueryResult.of(busy, ENDLESS));
            String cancel =
                    "SELECT usename, pg_cancel_backend(pid) FROM pg_stat_activity WHERE state = 'active' AND query = '"
                            + ENDLESS + "'";
            await().untilAsserted(() -> assertThat(CLUSTER.query(cancel)).containsExactly("admin|t"));
            assertThatThrownBy(endless::get).hasMessageContaining("canceling statement due to user request");
            CLUSTER.assertQuery("SELECT state, sqlstate FROM mart.queries WHERE query = '" + ENDLESS + "'")
                    .containsExactly("failed|57014");
            assertThat(QueryResult.of(busy, "SELECT 1").lines()).containsExactly("1");
        }
    }

    @Test
    void anIdleSessionIsTerminatedAndRolledBack() throws SQLException {
        try (Connection idle = CLUSTER.connect();
                Statement statement = idle.createStatement()) {
            statement.execute("SET application_name = 'idler'");
            statement.execute("BEGIN; CREATE TABLE never (n integer)");
            String from = " FROM pg_stat_activity WHERE application_name = 'idler'";
            CLUSTER.assertQuery("SELECT state, xact_start <= now(), pg_terminate_backend(pid)" + from)
                    .containsExactly("idle in transaction|t|t");
            await().until(() -> CLUSTER.queryLong("SELECT count(*)" + from) == 0);
            assertThatThrownBy(() -> statement.execute("COMMIT")).isInstanceOf(SQLException.class);
            CLUSTER.assertQuery("SELECT to_regclass('never')").containsExactly("NULL");
        }
    }

    @Test
    void theMartSchemaShowsWhereRowsAre() {
        CLUSTER.execute("""
            CREATE DIMENSION TABLE shop AS SELECT 1 AS id;
            CREATE TABLE sale FRAGMENT BY (n) SORT BY (n) AS SELECT n FROM generate_series(1, 100) n
            """);
        CLUSTER.assertQuery("SELECT state, live, fragments, stored_bytes >= 0 FROM mart.nodes")
                .containsExactly("active|t|32|t", "active|t|32|t");
        CLUSTER.assertQuery("SELECT table_name, dimension, fragment_by, sort_by, row_count, bytes > 0 FROM mart.tables"
                        + " ORDER BY 1")
                .containsExactly("sale|f|{n}|{n}|100|t", "shop|t|{}|{}|1|t");
        CLUSTER.assertQuery(
                        "SELECT count(*), count(*) FILTER (WHERE preferred) FROM mart.fragments JOIN mart.nodes ON id"
                                + " = node_id")
                .containsExactly("64|32");
        CLUSTER.assertQuery("SELECT table_name FROM mart.dimension_copies JOIN mart.nodes USING (address)")
                .containsExactly("shop", "shop");
    }

    @Test
    void labelledLoadsAreListed() {
        CLUSTER.execute("CREATE TABLE sale (n integer)");
        CLUSTER.copyIn("COPY sale FROM STDIN (LABEL 'monday')", "1\n");
        CLUSTER.assertQuery("SELECT table_name, label, loaded <= now() FROM mart.loads")
                .containsExactly("sale|monday|t");
    }

    @Test
    void aUserSeesAndSignalsOnlyWhatIsTheirs() throws SQLException {
        CLUSTER.execute("""
            CREATE USER ann PASSWORD 'secret';
            CREATE TABLE shown (n integer); CREATE TABLE hidden (n integer);
            GRANT SELECT ON shown TO ann
            """);
        try (Connection admin = CLUSTER.connect();
                Connection ann = CLUSTER.endpoint().dataSource().getConnection("ann", "secret")) {
            String pid =
                    QueryResult.of(admin, "SELECT pg_backend_pid()").lines().getFirst();
            Map<String, String> answers = Map.of(
                    "SELECT table_name FROM information_schema.columns WHERE table_schema = 'public'",
                    "shown",
                    "SELECT table_name FROM mart.tables",
                    "shown",
                    "SELECT relacl FROM pg_class WHERE relname = 'shown'",
                    "{admin=arwdDxt/admin,ann=r/admin}",
                    "SELECT has_table_privilege('shown', 'SELECT'), has_table_privilege('hidden', 'SELECT')",
                    "t|f",
                    "SELECT state, query FROM pg_stat_activity WHERE pid = " + pid,
                    "NULL|<insufficient privilege>",
                    "SELECT DISTINCT user_name FROM mart.queries",
                    "ann",
                    "SELECT rolpassword FROM pg_roles WHERE rolname = 'ann'",
                    "********");
            for (Map.Entry<String, String> answer : answers.entrySet()) {
                assertThat(QueryResult.of(ann, answer.getKey()).lines())
                        .as(answer.getKey())
                        .containsExactly(answer.getValue());
            }
            for (String sql : List.of(
                    "SELECT pg_terminate_backend(" + pid + ")",
                    "TABLE mart.nodes",
                    "TABLE mart.fragments",
                    "TABLE mart.dimension_copies")) {
                assertThatExceptionOfType(SQLException.class)
                        .isThrownBy(() -> QueryResult.of(ann, sql))
                        .extracting(SQLException::getSQLState)
                        .isEqualTo("42501");
            }
            assertThat(admin.isValid(0)).isTrue();
        }
    }
}
