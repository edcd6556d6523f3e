package dev.mart.cli.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.Ascii;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.harness.Programs;
import dev.mart.cli.local.LocalCluster;
import dev.mart.cli.testing.Requirements;
import dev.mart.cli.testing.TestCluster;
import dev.mart.server.NamingNode;
import dev.mart.server.NamingOptions;
import dev.mart.server.cluster.DatabaseOptions;
import dev.mart.server.cluster.WorkerNode;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RestApiTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String SLOW = "SELECT sum(n % 7) FROM generate_series(1, 900000000000) AS n";

    @Test
    void theOpenApiFileHasExactlyTheRoutes() throws Exception {
        List<String> described = new ArrayList<>();
        description()
                .path("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (operation.has("responses") && !operation.has("security")) {
                        described.add(Ascii.toUpperCase(method) + " " + path);
                    }
                }));
        assertThat(described)
                .containsExactlyInAnyOrderElementsOf(
                        CLUSTER.nodes().naming().http().operations());
    }

    @Test
    void aTokenStandsForThePasswordUntilItIsEnded() throws Exception {
        String bearer =
                "Bearer " + call(200, "POST", "/session", null).path("token").asText();
        List<Integer> statuses = new ArrayList<>();
        for (String operation : List.of("GET /relations", "POST /session", "DELETE /session", "GET /relations")) {
            String[] parts = operation.split(" ", 2);
            statuses.add(send(request(parts[0], "/api/v1" + parts[1], "").header("Authorization", bearer))
                    .statusCode());
        }
        assertThat(statuses).containsExactly(200, 400, 200, 401);
    }

    @Test
    void importsAreDefinedRunAndDropped() throws Exception {
        CLUSTER.execute("CREATE TABLE t (n int)");
        Map<String, Object> definition = Map.of(
                "name",
                "i",
                "into",
                "t",
                "options",
                Map.of("query", "SELECT 7 AS n", "watermark", "n", "late", 1, "schedule", "0 0 1 1 *"));
        assertThat(call(201, "POST", "/imports", definition).path("nextRun").asText())
                .endsWith("-01-01T00:00:00Z");
        call(400, "POST", "/imports", definition);
        call(400, "POST", "/imports", Map.of("name", "j", "into", "t", "options", List.of()));
        assertThat(call(202, "POST", "/imports/i/runs", null).path("state").asText())
                .isEqualTo("queued");
        await().until(() ->
                call(200, "GET", "/imports/i/runs", null).at("/0/rows").asInt() == 1);
        assertThat(call(200, "GET", "/imports", null).at("/0/watermark").asText())
                .isEqualTo("7");
        assertThat(call(200, "POST", "/imports/i/restart", null).has("watermark"))
                .isFalse();
        call(202, "POST", "/imports/i/cancel", null);

        JsonNode changed = call(200, "PATCH", "/imports/i", JSON.readTree("""
            {"paused": true, "options": {"late": null, "url": "jdbc:none:", "password": "hunter2"}}\
            """));
        assertThat(changed.toString())
                .contains("\"paused\":true", "\"hasPassword\":true")
                .doesNotContain("hunter2", "late", "nextRun");
        assertThat(send(asAdmin("PATCH", "/api/v1/imports/i", "{\"options\": {\"password\": hunter2}}"))
                        .body())
                .contains("not JSON")
                .doesNotContain("hunter2");
        call(200, "DELETE", "/imports/i", null);
        call(404, "GET", "/imports/i", null);
    }

    @Test
    void theConsoleIsServedUnderAPolicyAndNothingElseIs() throws Exception {
        HttpResponse<String> page = send(request("GET", "/", ""));
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        String tag = page.headers().firstValue("ETag").orElseThrow();
        assertThat(send(request("GET", "/", "").header("If-None-Match", tag)).statusCode())
                .isEqualTo(304);
        for (String path : List.of(
                "/console/none.js", "/console/core", "/console/..%2Fconsole/main.js", "/lib/ace-builds/editor.html")) {
            assertThat(send(request("GET", path, "")).statusCode()).as(path).isEqualTo(404);
        }
    }

    @Test
    void relationsAreDescribed() throws Exception {
        CLUSTER.execute("CREATE TABLE t (a int PRIMARY KEY, b date) SORT BY (b); CREATE VIEW v AS SELECT b FROM t");
        JsonNode relations = call(200, "GET", "/relations", null);
        assertThat(relations.findValuesAsText("kind")).containsExactly("fact", "view");
        assertThat(relations.at("/0/fragmentBy/0").asText()).isEqualTo("a");
        assertThat(relations.at("/0/sortBy/0").asText()).isEqualTo("b");
        assertThat(relations.at("/1/sql").asText()).isEqualTo("SELECT b FROM t");
    }

    @Test
    void aLimitCutsResultsShortAndSaysSo() throws Exception {
        String endless = "SELECT n FROM generate_series(1, 900000000000) AS n";
        JsonNode results = call(200, "POST", "/sql?limit=2", Map.of("sql", endless + "; VALUES (1), (2)"))
                .path("results");
        assertThat(results.at("/0/rows")).hasSize(2);
        assertThat(results.at("/0/truncated").asBoolean()).isTrue();
        assertThat(results.get(1).has("truncated")).isFalse();
        String wide = "SELECT repeat('x', 1000000) FROM generate_series(1, 40)";
        assertThat(call(200, "POST", "/sql?limit=99", Map.of("sql", wide))
                        .at("/results/0/truncated")
                        .asBoolean())
                .isTrue();
        call(400, "POST", "/sql?limit=-1", Map.of("sql", ""));
    }

    @Test
    void onlyHealthIsOpen() throws Exception {
        assertThat(send(request("GET", "/health", "")).statusCode()).isEqualTo(200);
        for (String operation : CLUSTER.nodes().naming().http().operations()) {
            String[] parts = operation.replaceAll("[{}]", "").split(" ", 2);
            HttpResponse<String> response = send(request(parts[0], parts[1], ""));
            assertThat(response.statusCode()).as(operation).isEqualTo(401);
            assertThat(response.headers().firstValue("WWW-Authenticate")).isPresent();
        }
        for (String header : List.of(
                basic("admin:wrong"),
                basic("admin:"),
                basic("admin"),
                basic("admin:\0"),
                basic("nobody:" + TestCluster.PASSWORD),
                "Basic =",
                "Bearer x")) {
            assertThat(send(request("GET", "/metrics", "").header("Authorization", header))
                            .statusCode())
                    .as(header)
                    .isEqualTo(401);
        }
        assertThat(send(asAdmin("POST", "/api/v1/sql", "{\"sql\": \"\"}").header("Origin", "http://elsewhere.example"))
                        .statusCode())
                .isEqualTo(403);
    }

    @Test
    void aWorkerIsAddedAndRemoved() throws Exception {
        CLUSTER.execute("CREATE TABLE t AS SELECT n FROM generate_series(1, 1000) AS n");
        LocalCluster nodes = CLUSTER.nodes();
        try (WorkerNode spare = WorkerNode.start(
                nodes.nodeOptions(nodes.workerFolder(9)), nodes.zooKeeper().connectString(), false)) {
            String address = "127.0.0.1:" + spare.worker().port();
            assertThat(call(200, "POST", "/nodes", Map.of("address", address))
                            .path("id")
                            .asText())
                    .isEqualTo(spare.worker().id().toString());
            call(200, "POST", "/nodes", Map.of("address", address));
            await().until(() -> call(200, "GET", "/nodes?state=active", null).size() == 2);

            call(202, "DELETE", "/nodes/" + address, null);
            await().until(() -> call(200, "GET", "/nodes/" + address, null)
                    .path("state")
                    .asText()
                    .equals("waiting"));
        }
        CLUSTER.assertQuery("SELECT count(*) FROM t").containsExactly("1000");
        call(409, "DELETE", "/nodes/" + nodes.worker(0).id(), null);
    }

    @Test
    void tablesShowTheirSizeSkewAndHolders() throws Exception {
        CLUSTER.execute("CREATE DIMENSION TABLE d (n integer); INSERT INTO d VALUES (1)");
        CLUSTER.execute("CREATE TABLE f (n integer) FRAGMENT BY (n); INSERT INTO f VALUES (1), (1)");
        JsonNode tables = call(200, "GET", "/tables", null);
        assertThat(tables.findValuesAsText("rows")).containsExactly("1", "2");
        assertThat(tables.at("/0/holders").toString())
                .contains(":" + CLUSTER.nodes().worker(0).port());
        assertThat(tables.at("/1/skew").asDouble()).isEqualTo(32);
    }

    @Test
    void aBackupIsRestored(@TempDir Path folder) throws Exception {
        CLUSTER.execute("CREATE TABLE t AS SELECT 7 AS n");
        Map<String, String> body = Map.of("folder", folder.toString());
        call(404, "POST", "/restore", body);
        assertThat(call(200, "POST", "/backup", body).path("rows").asInt()).isOne();
        call(409, "POST", "/restore", body);
        CLUSTER.dropEverything();
        call(200, "POST", "/restore", body);
        CLUSTER.assertQuery("SELECT n FROM t").containsExactly("7");
    }

    @Test
    void badRequestsGetProblemDetails() throws Exception {
        call(502, "POST", "/nodes", Map.of("address", "127.0.0.1:" + Programs.freePort()));
        call(400, "POST", "/nodes", Map.of("address", "no port"));
        call(400, "POST", "/nodes", Map.of("adress", "a:1"));
        call(400, "POST", "/nodes", null);
        call(400, "GET", "/nodes?state=asleep", null);
        call(404, "GET", "/nodes/nobody", null);
        call(404, "DELETE", "/queries/x", null);
        call(404, "GET", "/nothing", null);
        call(405, "PUT", "/nodes", null);
        call(400, "POST", "/backup", Map.of("folder", "relative"));
        call(413, "POST", "/sql", Map.of("sql", " ".repeat(2 << 20)));
        assertThat(send(asAdmin("POST", "/api/v1/sql", "{\"sql\": ")).body()).contains("the body is not JSON");
    }

    @Test
    void aMalformedOrOversizedRequestEndsOnlyItsConnection() throws Exception {
        Map<String, Integer> statuses = Map.of(
                "no request\r\n\r\n",
                400,
                "POST /api/v1/sql HTTP/1.1\r\nHost: a\r\nContent-Length: -1\r\n\r\n",
                400,
                "GET /" + "x".repeat(5_000) + " HTTP/1.1\r\n\r\n",
                414,
                "GET /health HTTP/1.1\r\nHost: " + "x".repeat(9_000) + "\r\n\r\n",
                431);
        for (Map.Entry<String, Integer> status : statuses.entrySet()) {
            try (Socket socket = new Socket(
                    InetAddress.getLoopbackAddress(), CLUSTER.nodes().naming().httpPort())) {
                socket.setSoTimeout(30_000);
                socket.getOutputStream().write(status.getKey().getBytes(UTF_8));
                assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                        .containsPattern("^HTTP/1.. " + status.getValue());
            }
        }
        call(200, "GET", "/nodes", null);
    }

    @Test
    void sqlRunsAsOneTransaction() throws Exception {
        assertThat(sql(
                        200,
                        "DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT 1.50 AS n, NULL::text AS s; SELECT * FROM t"))
                .isEqualTo(JSON.readTree("""
                    {"results": [{"tag": "DROP TABLE"}, {"tag": "SELECT 1"},
                                 {"tag": "SELECT 1", "columns": [{"name": "n", "type": "numeric"}, {"name": "s", "type": "text"}], "rows": [["1.50", null]]}],
                     "notices": [{"severity": "notice", "sqlState": "00000", "message": "table \\"t\\" does not exist, skipping"}]}\
                    """));
        assertThat(sql(400, "DROP TABLE t; SELECT nothing").path("position").asInt())
                .isEqualTo(22);
        assertThat(sql(400, "BEGIN; DROP TABLE t").path("sqlState").asText()).isEqualTo("25001");
        assertThat(sql(400, "SELECT * FROM generate_series(1, 900000000000)")
                        .path("sqlState")
                        .asText())
                .isEqualTo("54000");
        assertThat(sql(400, "COPY t FROM STDIN").path("sqlState").asText()).isEqualTo("0A000");
        CLUSTER.assertQuery("SELECT n FROM t").containsExactly("1.50");
    }

    @Test
    void aRunningQueryIsListedAndCancelled() throws Exception {
        var failure = CompletableFuture.supplyAsync(() -> CLUSTER.assertFails("57014", SLOW));
        JsonNode running = await().until(
                        () -> call(200, "GET", "/queries?state=running", null).path(0),
                        query -> query.path("sql").asText().equals(SLOW));
        call(202, "DELETE", "/queries/" + running.path("id"), null);
        failure.get();
        assertThat(call(200, "GET", "/queries/" + running.path("id"), null)
                        .path("sqlState")
                        .asText())
                .isEqualTo("57014");
    }

    @Test
    void aClientThatLeavesStopsItsQuery() throws Exception {
        var response = HTTP.sendAsync(
                asAdmin("POST", "/api/v1/sql", JSON.writeValueAsString(Map.of("sql", SLOW)))
                        .build(),
                HttpResponse.BodyHandlers.discarding());
        await().until(() -> call(200, "GET", "/queries?state=running", null).size() == 1);
        response.cancel(true);
        await().until(() -> call(200, "GET", "/queries?state=running", null).isEmpty());
    }

    @Test
    void settingsAreThoseOfAlterSystem() throws Exception {
        assertThat(call(200, "PUT", "/settings/statement_timeout", Map.of("value", 120_000))
                        .path("value")
                        .asText())
                .isEqualTo("2min");
        CLUSTER.assertQuery("SHOW statement_timeout").containsExactly("2min");
        assertThat(call(200, "GET", "/settings", null).findValuesAsText("source"))
                .containsOnlyOnce("cluster");
        assertThat(call(200, "DELETE", "/settings/statement_timeout", null)
                        .path("source")
                        .asText())
                .isEqualTo("default");
        call(400, "PUT", "/settings/statement_timeout", Map.of("value", "soon"));
        call(404, "GET", "/settings/nothing", null);
    }

    @Test
    void metricsCoverStatementsAndWorkers() throws Exception {
        CLUSTER.assertFails("42703", "SELECT nothing");
        assertThat(send(asAdmin("GET", "/metrics", "")).body())
                .containsPattern("mart_statements_seconds_count\\{outcome=\"failed\"} [1-9]")
                .containsPattern("mart_worker_live\\{.*} 1.0")
                .contains("mart_ready 1.0", "mart_worker_sent_bytes_total{", "jvm_memory_used_bytes");
    }

    @Test
    void aClientFindsTheLeaderPastAStandby() throws Exception {
        LocalCluster nodes = CLUSTER.nodes();
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        DatabaseOptions options = new DatabaseOptions(
                nodes.nodeOptions(nodes.workerFolder(8)), nodes.zooKeeper().connectString(), 1);
        try (NamingNode standby = NamingNode.start(new NamingOptions(options, anyPort, anyPort, null))) {
            String url = "jdbc:postgresql://127.0.0.1:" + standby.sqlPort() + ",127.0.0.1:"
                    + nodes.naming().sqlPort() + "/mart";
            try (java.sql.Connection connection = DriverManager.getConnection(url, "admin", TestCluster.PASSWORD)) {
                assertThat(QueryResult.of(connection, "SELECT 1").lines()).containsExactly("1");
            }
            for (String path : List.of("/health", "/api/v1/nodes")) {
                assertThat(send(asAdmin("GET", path, "")
                                        .uri(URI.create("http://127.0.0.1:" + standby.httpPort() + path)))
                                .statusCode())
                        .isEqualTo(503);
            }
            ProcessBuilder psql = new ProcessBuilder(
                    Requirements.program("psql").toString(),
                    "-XAtc",
                    "SELECT 1",
                    url.replace("jdbc:postgresql://", "postgresql://admin@"));
            psql.environment().put("PGPASSWORD", TestCluster.PASSWORD);
            assertThat(Programs.run(psql).strip()).isEqualTo("1");
        }
    }

    private static JsonNode sql(int status, String sql) throws Exception {
        return call(status, "POST", "/sql", Map.of("sql", sql));
    }

    /// Also checks that the OpenAPI file declares each field of the answer.
    private static JsonNode call(int status, String method, String path, Object body) throws Exception {
        HttpResponse<String> response =
                send(asAdmin(method, "/api/v1" + path, body == null ? "" : JSON.writeValueAsString(body)));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        String type = status < 400 ? "application/json" : "application/problem+json";
        assertThat(response.headers().firstValue("Content-Type")).contains(type);
        JsonNode answer = JSON.readTree(response.body());
        JsonNode description = description();
        JsonNode schema = description.at("/components/schemas/Problem");
        for (var entry : description.path("paths").properties()) {
            if (status < 400 && response.uri().getPath().matches(entry.getKey().replaceAll("\\{\\w+}", "[^/]+"))) {
                schema = resolve(
                                description,
                                entry.getValue().at("/" + Ascii.toLowerCase(method) + "/responses/" + status))
                        .path("content")
                        .path(type)
                        .path("schema");
            }
        }
        assertDeclared(description, schema, answer, path);
        return answer;
    }

    private static void assertDeclared(JsonNode description, JsonNode reference, JsonNode value, String place) {
        JsonNode schema = resolve(description, reference);
        assertThat(schema.isMissingNode()).as("%s is undeclared", place).isFalse();
        value.forEachEntry((name, field) ->
                assertDeclared(description, schema.path("properties").path(name), field, place + " " + name));
        if (value.isArray()) {
            value.forEach(element -> assertDeclared(description, schema.path("items"), element, place));
        }
    }

    private static JsonNode resolve(JsonNode description, JsonNode node) {
        return node.has("$ref") ? description.at(node.get("$ref").asText().substring(1)) : node;
    }

    private static JsonNode description() throws Exception {
        return new YAMLMapper()
                .readTree(send(asAdmin("GET", "/api/v1/openapi.yaml", "")).body());
    }

    private static HttpRequest.Builder asAdmin(String method, String path, String body) {
        return request(method, path, body).header("Authorization", basic("admin:" + TestCluster.PASSWORD));
    }

    private static HttpRequest.Builder request(String method, String path, String body) {
        return HttpRequest.newBuilder(URI.create(
                        "http://127.0.0.1:" + CLUSTER.nodes().naming().httpPort() + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
    }

    private static String basic(String credentials) {
        return "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
