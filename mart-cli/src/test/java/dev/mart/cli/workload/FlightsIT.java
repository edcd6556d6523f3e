package dev.mart.cli.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.mart.cli.client.AdminClient;
import dev.mart.cli.client.ClientSettings;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.client.Script;
import dev.mart.cli.harness.NodeProcess;
import dev.mart.cli.harness.Programs;
import dev.mart.cli.testing.Packaged;
import dev.mart.cli.testing.Reference;
import dev.mart.cli.testing.Requirements;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// A year of real flights, loaded by psql into a cluster of five processes.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FlightsIT {
    private static final String PASSWORD = "flights-password";
    private static final List<String> TABLES = List.of("airlines", "airports", "planes", "weather", "flights");
    private static final List<NodeProcess> NODES = new ArrayList<>();

    @RegisterExtension
    static final Reference POSTGRES = new Reference();

    @TempDir
    static Path data;

    private static Path workload;
    private static Endpoint mart;
    private static URI health;

    @BeforeAll
    static void startAndLoad() throws IOException, SQLException {
        workload = Requirements.shared("workloads/flights");
        Requirements.program("psql");
        mart = Endpoint.localMart(Programs.freePort(), PASSWORD);
        health = URI.create("http://127.0.0.1:" + Programs.freePort() + "/health");
        int zooKeeperPort = Programs.freePort();
        String zooKeeper = "127.0.0.1:" + zooKeeperPort;
        // ZooKeeper comes last, as the others must wait for it.
        start("naming", "naming", "--zookeeper", zooKeeper, "--sql-port", mart.port(), "--http-port", health.getPort());
        for (int worker = 1; worker <= 3; worker++) {
            start("worker", "worker-" + worker, "--zookeeper", zooKeeper, "--port", Programs.freePort(), "--join");
        }
        start("zookeeper", "zookeeper", "--port", zooKeeperPort);

        POSTGRES.execute(Files.readString(workload.resolve("schema.sql")));
        copyAll(POSTGRES.endpoint());
        POSTGRES.execute("ANALYZE");

        awaitHealthy();
        AdminClient admin = new AdminClient(new ClientSettings(mart, health.getPort()));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> admin.nodes().stream()
                                .filter(AdminClient.Node::isSettled)
                                .count()
                        == 3);
        psql(mart, "-f", "schema.sql");
        copyAll(mart);
    }

    private static void start(String command, String folder, Object... flags) throws IOException {
        Map<String, String> secrets = Map.of("MART_CLUSTER_SECRET", "flights-secret", "MART_ADMIN_PASSWORD", PASSWORD);
        NODES.add(new NodeProcess(Packaged.launcher(), secrets, command, data.resolve(folder), flags));
    }

    private static void awaitHealthy() {
        NODES.forEach(node -> node.process().awaitReady());
        HttpRequest request = HttpRequest.newBuilder(health).build();
        try (HttpClient client = HttpClient.newHttpClient()) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> client.send(request, HttpResponse.BodyHandlers.discarding())
                                    .statusCode()
                            == 200);
        }
    }

    private static void copyAll(Endpoint server) throws IOException {
        for (String table : TABLES) {
            psql(
                    server,
                    "-c",
                    "\\copy %s FROM PROGRAM 'gzip -dc data/%s.csv.gz' (FORMAT csv, HEADER)".formatted(table, table));
        }
    }

    private static void psql(Endpoint server, String flag, String value) throws IOException {
        ProcessBuilder psql = new ProcessBuilder("psql", "-X", "-v", "ON_ERROR_STOP=1", flag, value, server.toString());
        psql.environment().put("PGPASSWORD", server.password());
        Programs.run(psql.directory(workload.toFile()));
    }

    @AfterAll
    static void stop() {
        NODES.forEach(NodeProcess::close);
    }

    @TestFactory
    @Order(1)
    Stream<DynamicTest> starQueries() throws IOException, SQLException {
        return compare("star.sql");
    }

    @TestFactory
    @Order(2)
    Stream<DynamicTest> analystsQueries() throws IOException, SQLException {
        return compare("queries.sql");
    }

    @TestFactory
    @Order(3)
    Stream<DynamicTest> starQueriesAfterEveryProcessIsKilled() throws IOException, SQLException {
        NODES.forEach(NodeProcess::close);
        for (NodeProcess node : NODES) {
            node.restart();
        }
        awaitHealthy();
        return compare("star.sql");
    }

    private static Stream<DynamicTest> compare(String file) throws IOException, SQLException {
        List<Script.Command> queries = new Script(file, Files.readString(workload.resolve(file))).commands();
        assertThat(queries).isNotEmpty();
        return queries.stream()
                .map(query -> dynamicTest(query.sql().lines().findFirst().orElseThrow(), () -> {
                    try (Connection connection = mart.connect()) {
                        POSTGRES.assertSameAnswer(connection, query.sql());
                    }
                }));
    }
}
