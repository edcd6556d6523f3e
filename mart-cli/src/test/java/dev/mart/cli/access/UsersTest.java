package dev.mart.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Sets;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.testing.CapturedLog;
import dev.mart.cli.testing.TestCluster;
import dev.mart.server.session.Session;
import dev.mart.server.session.Sessions;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/// Users who sign in, by SQL and by HTTP. `access/grants.test` holds the meaning of grants against PostgreSQL's.
class UsersTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String PASSWORD = "correct horse";

    @BeforeEach
    void createUser() {
        CLUSTER.execute("CREATE USER ann PASSWORD '" + PASSWORD + "'; CREATE TABLE pay AS SELECT 7 AS amount");
    }

    @Test
    void aPreparedStatementStopsWorkingAtRevokeEvenInsideATransaction() throws SQLException {
        CLUSTER.execute("GRANT SELECT ON pay TO ann");
        try (Connection ann = connect(PASSWORD);
                PreparedStatement read = ann.prepareStatement("SELECT * FROM pay WHERE amount > ?")) {
            ann.setAutoCommit(false);
            read.setInt(1, 0);
            for (int run = 0; run < 10; run++) {
                read.executeQuery().close();
            }
            CLUSTER.execute("REVOKE SELECT ON pay FROM ann");
            assertFails("42501", read::executeQuery);
        }
    }

    @Test
    void aRoleCanBeTakenOnOnlyWhileItIsGranted() throws SQLException {
        CLUSTER.execute("CREATE ROLE boss SUPERUSER");
        PGSimpleDataSource sly = CLUSTER.endpoint().as("ann", PASSWORD).dataSource();
        sly.setOptions("-c role=boss");
        try (Connection ann = connect(PASSWORD);
                Connection asBoss = sly.getConnection()) {
            assertFails("42501", () -> run(asBoss, "SELECT * FROM pay"));
            assertFails("42501", () -> run(ann, "SET ROLE boss"));
            assertFails("55P02", () -> run(ann, "SET SESSION AUTHORIZATION admin"));
            CLUSTER.execute("GRANT boss TO ann");
            assertFails("42501", () -> run(ann, "SELECT * FROM pay"));
            run(ann, "SET ROLE boss; SELECT * FROM pay");
            CLUSTER.execute("REVOKE boss FROM ann");
            assertFails("42501", () -> run(ann, "SELECT * FROM pay"));
            run(ann, "RESET ROLE; SELECT 1");
        }
    }

    @Test
    void theSessionOfADroppedUserDoesNotPassToANewOneOfThatName() throws SQLException {
        try (Connection ann = connect(PASSWORD)) {
            CLUSTER.execute("DROP USER ann; CREATE USER ann SUPERUSER");
            assertFails("28000", () -> run(ann, "SELECT * FROM pay"));
            assertFails("28P01", () -> connect(PASSWORD));
        }
    }

    @Test
    void aRoleDecidesHowItsSessionsStart() throws Exception {
        CLUSTER.execute("ALTER USER ann CONNECTION LIMIT 1; ALTER USER ann SET statement_timeout = 90000");
        try (Connection ann = connect(PASSWORD)) {
            assertThat(QueryResult.of(ann, "SHOW statement_timeout").lines()).containsExactly("90s");
            assertFails("53300", () -> connect(PASSWORD));
        }
        CLUSTER.execute("ALTER USER ann NOLOGIN");
        assertFails("28000", () -> connect(PASSWORD));
        assertThat(call("GET", "/api/v1/settings", "").statusCode()).isEqualTo(401);
    }

    @Test
    void aUserChangesTheirOwnPasswordAsPsqlDoes() throws SQLException {
        try (Connection ann = connect(PASSWORD)) {
            ann.unwrap(PGConnection.class).alterUserPassword("ann", "battery staple".toCharArray(), null);
        }
        assertFails("28P01", () -> connect(PASSWORD));
        connect("battery staple").close();
    }

    @Test
    void passwordsAreInNoHistoryErrorOrCatalog() throws Exception {
        for (String mistake : List.of(
                "PASSWORD horse",
                "PASSWORD \"horse\"",
                "PASSWORD 'horse",
                "PASSWORD 'a' 'horse'",
                "PASSWORD 'horse' LOGIN LOGIN")) {
            assertThat(CLUSTER.assertFails("42601", "ALTER /* her */ USER ann " + mistake)
                            .getMessage())
                    .doesNotContain("horse");
        }
        CLUSTER.execute("GRANT pg_monitor TO ann");
        assertThat(call("GET", "/api/v1/queries", "").body())
                .contains("CREATE USER ann PASSWORD <hidden>")
                .doesNotContain("horse");
        assertThat(CLUSTER.nodes().naming().database().access().verifiers().get("ann"))
                .startsWith("SCRAM-SHA-256$4096:");
    }

    @Test
    void passwordsAreInNoLog() throws Exception {
        String change = "{\"sql\": \"ALTER USER eve PASSWORD 'new horse'\"}";
        try (CapturedLog log = new CapturedLog()) {
            CLUSTER.execute("CREATE USER eve PASSWORD 'her horse'");
            CLUSTER.assertFails("42601", "ALTER USER eve PASSWORD 'a' 'horse'");
            assertFails(
                    "28P01", () -> CLUSTER.endpoint().as("eve", "wrong horse").connect());
            assertThat(call("eve:wrong horse", "POST", "/api/v1/sql", change).statusCode())
                    .isEqualTo(401);
            assertThat(call("eve:her horse", "POST", "/api/v1/sql", change).statusCode())
                    .isEqualTo(200);
            assertThat(log.entries())
                    .anyMatch(entry -> entry.contains("eve"))
                    .noneMatch(entry -> entry.contains("horse"));
        }
    }

    @Test
    void eachRouteIsOpenOnlyToThoseListedHere() throws Exception {
        Set<String> toUsers = Set.of(
                "POST /sql",
                "POST /tables/{table}/load",
                "POST /tables/{table}/preview",
                "GET /openapi.yaml",
                "GET /relations",
                "POST /session",
                "DELETE /session",
                "GET /queries",
                "GET /queries/{id}",
                "DELETE /queries/{id}",
                "GET /settings",
                "GET /settings/{name}");
        assertThat(openRoutes()).isEqualTo(toUsers);
        CLUSTER.execute("GRANT pg_monitor, pg_read_all_data, pg_write_all_data, pg_signal_backend TO ann");
        assertThat(openRoutes())
                .isEqualTo(
                        Sets.union(toUsers, Set.of("GET /metrics", "GET /nodes", "GET /nodes/{node}", "GET /tables")));
    }

    @Test
    void httpShowsAUserOnlyWhatSqlWould() throws Exception {
        String read = "{\"sql\": \"SELECT * FROM pay\"}";
        assertThat(call("GET", "/api/v1/queries", "").body()).doesNotContain("CREATE TABLE pay");
        long othersQuery =
                CLUSTER.nodes().naming().sessions().activity().all().getFirst().id();
        assertThat(call("DELETE", "/api/v1/queries/" + othersQuery, "").statusCode())
                .isEqualTo(404);
        assertThat(call("GET", "/api/v1/relations", "").body()).doesNotContain("pay");
        assertThat(call("POST", "/api/v1/sql", read).statusCode()).isEqualTo(403);

        CLUSTER.execute("GRANT pg_read_all_data, pg_monitor, pg_signal_backend TO ann");
        assertThat(call("POST", "/api/v1/sql", read).body()).contains("\"7\"");
        assertThat(call("DELETE", "/api/v1/queries/" + othersQuery, "").statusCode())
                .as("an administrator's")
                .isEqualTo(403);
    }

    @Test
    void systemTablesShowNeitherOthersStatementsNorVerifiers() throws SQLException {
        try (Connection ann = connect(PASSWORD)) {
            for (String table : List.of("mart.queries", "mart.tables", "pg_stat_activity", "pg_roles")) {
                assertThat(QueryResult.of(ann, "SELECT * FROM " + table).lines())
                        .as(table)
                        .noneMatch(row ->
                                row.contains("CREATE USER") || row.startsWith("public|pay") || row.contains("SCRAM"));
            }
        }
    }

    @Test
    void aBrokenConstraintShowsTheRowOnlyToWhoMayReadIt() throws SQLException {
        CLUSTER.execute("""
            CREATE TABLE card (holder int, number text, valid boolean NOT NULL, PRIMARY KEY (holder, number));
            INSERT INTO card VALUES (1, 'four-two', true), (2, 'four-two', true);
            GRANT UPDATE ON card TO ann\
            """);
        List<String> probes = List.of(
                "UPDATE card SET valid = NULL",
                "UPDATE card SET holder = 3",
                "EXPLAIN ANALYZE UPDATE card SET valid = NULL");
        try (Connection ann = connect(PASSWORD)) {
            for (String probe : probes) {
                assertThatThrownBy(() -> run(ann, probe))
                        .hasMessageContaining("violates")
                        .hasMessageNotContaining("four-two");
            }
            CLUSTER.execute("GRANT SELECT ON card TO ann");
            for (String probe : probes) {
                assertThatThrownBy(() -> run(ann, probe)).hasMessageContaining("four-two");
            }
        }
    }

    @Test
    void aReaderCannotLockATableAgainstItsWriters() throws SQLException {
        CLUSTER.execute("GRANT SELECT ON pay TO ann");
        try (Connection ann = connect(PASSWORD)) {
            assertFails(
                    "42501",
                    () -> run(ann, "MERGE INTO pay USING (VALUES (1)) AS v ON true WHEN MATCHED THEN DO NOTHING"));
        }
    }

    @Test
    void aMonitorSeesThatAStatementFailedButNotTheValueThatItFailedOn() throws Exception {
        CLUSTER.execute("GRANT pg_monitor TO ann");
        CLUSTER.assertFails("22P02", "SELECT ('code-' || amount)::int FROM pay");
        String errors = "SELECT error FROM mart.queries WHERE sqlstate = '22P02' AND query LIKE '%code-%'";
        try (Connection ann = connect(PASSWORD)) {
            assertThat(QueryResult.of(ann, errors).lines()).containsExactly("<insufficient privilege>");
        }
        assertThat(call("GET", "/api/v1/queries", "").body()).contains("22P02").doesNotContain("code-7");
        CLUSTER.assertQuery(errors).singleElement().asString().contains("code-7");
    }

    @Test
    void theStatementsOfADroppedUserDoNotPassToANewOneOfThatName() throws Exception {
        try (Connection earlier = connect(PASSWORD)) {
            run(earlier, "SELECT 'private'");
            assertThat(call("GET", "/api/v1/queries", "").body()).contains("private");
            CLUSTER.execute("DROP USER ann; CREATE USER ann PASSWORD '" + PASSWORD + "'");
            assertThat(call("GET", "/api/v1/queries", "").body()).doesNotContain("private");
            try (Connection ann = connect(PASSWORD)) {
                assertThat(QueryResult.of(
                                        ann, "SELECT query FROM mart.queries UNION SELECT query FROM pg_stat_activity")
                                .lines())
                        .noneMatch(query -> query.contains("private"));
            }
        }
    }

    @Test
    void theLastSessionsAreKeptForSuperusers() throws SQLException {
        Sessions sessions = CLUSTER.nodes().naming().sessions();
        List<Session> crowd = new ArrayList<>();
        try {
            assertThatThrownBy(() -> Stream.generate(() -> sessions.open("ann", Map.of(), null))
                            .forEach(crowd::add))
                    .hasMessageContaining("reserved for superusers");
            CLUSTER.connect().close();
        } finally {
            crowd.forEach(Session::close);
        }
    }

    @Test
    void anUploadNeedsInsert() throws Exception {
        assertThat(call("POST", "/api/v1/tables/pay/load?format=csv", "amount\n8\n")
                        .statusCode())
                .isEqualTo(403);
        assertThat(call("POST", "/api/v1/tables/other/load?format=csv", "amount\n8\n")
                        .statusCode())
                .isEqualTo(403);
        CLUSTER.execute("GRANT INSERT ON pay TO ann");
        assertThat(call("POST", "/api/v1/tables/pay/load?format=csv", "amount\n8\n")
                        .statusCode())
                .isEqualTo(200);
        CLUSTER.assertQuery("SELECT sum(amount) FROM pay").containsExactly("15");
    }

    @Test
    void failuresBySqlAndByHttpSlowEachOther() throws Exception {
        CLUSTER.execute("CREATE USER bob PASSWORD 'his'");
        for (int failure = 0; failure < 3; failure++) {
            assertFails("28P01", () -> CLUSTER.endpoint().as("bob", "guess").connect());
        }
        Stopwatch sinceFailure = Stopwatch.createStarted();
        assertThat(call("bob:guess", "GET", "/api/v1/settings", "").statusCode())
                .isEqualTo(401);
        CLUSTER.endpoint().as("bob", "his").connect().close();
        assertThat(sinceFailure.elapsed()).isGreaterThanOrEqualTo(Duration.ofMillis(250));
    }

    private static Set<String> openRoutes() throws Exception {
        Set<String> open = new HashSet<>();
        for (String operation : CLUSTER.nodes().naming().http().operations()) {
            List<String> words = Splitter.on(' ').splitToList(operation.replaceAll("\\{\\w+}", "0"));
            if (call(words.getFirst(), words.getLast(), "").statusCode() != 403) {
                open.add(operation.replace("/api/v1", ""));
            }
        }
        return open;
    }

    private static HttpResponse<String> call(String method, String path, String body) throws Exception {
        return call("ann:" + PASSWORD, method, path, body);
    }

    private static HttpResponse<String> call(String credentials, String method, String path, String body)
            throws Exception {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(
                                "http://127.0.0.1:" + CLUSTER.nodes().naming().httpPort() + path))
                        .header(
                                "Authorization",
                                "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)))
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static Connection connect(String password) throws SQLException {
        return CLUSTER.endpoint().as("ann", password).connect();
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static void assertFails(String state, ThrowableAssert.ThrowingCallable action) {
        assertThatThrownBy(action)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(state));
    }
}
