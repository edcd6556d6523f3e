package dev.mart.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.mart.cli.harness.MartProcess;
import dev.mart.cli.harness.Programs;
import dev.mart.cli.testing.Packaged;
import dev.mart.cli.testing.Requirements;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The packaged `mart` command, as a user meets it.
class CommandsIT {
    @TempDir
    Path folder;

    private final Map<String, String> variables = new HashMap<>();

    @BeforeEach
    void keepServerNotesOutOfTheHomeFolder() {
        variables.put("XDG_STATE_HOME", folder.resolve("state").toString());
        variables.put("MART_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    }

    private MartProcess mart(Object... arguments) throws IOException {
        return new MartProcess(Packaged.launcher(), variables, arguments);
    }

    private String run(int exitCode, Object... arguments) throws IOException {
        try (MartProcess command = mart(arguments)) {
            assertThat(command.awaitExit()).as(command::output).isEqualTo(exitCode);
            return command.output();
        }
    }

    /// Runs a line of `sh`, in which `$0` is the launcher.
    private String inShell(String line) throws IOException {
        ProcessBuilder shell =
                new ProcessBuilder("sh", "-c", line, Packaged.launcher().toString());
        shell.environment().keySet().removeIf(name -> name.startsWith("MART_") || name.startsWith("PG"));
        shell.environment().putAll(variables);
        return Programs.run(shell);
    }

    @Test
    void printsItsVersionAndNothingElse() throws IOException {
        assertThat(run(0, "--version")).matches("mart \\d+\\.\\d+\\.\\d+\\S*");
    }

    @Test
    void argumentsAreUtf8WhereThereIsNoLocale() throws IOException {
        assertThat(inShell("LC_ALL=C \"$0\" sql -f \"$(printf 'Troms\\303\\270')\" || true"))
                .contains("no such file: Tromsø");
    }

    @Test
    void demoShowsAnswersAndAPlanToAUserWhoIsNotRoot() throws IOException {
        Path launcher = Packaged.launcher();
        List<String> command = new ArrayList<>();
        // A checkout's launcher needs the libraries in the home folder of whoever built it.
        if (System.getProperty("user.name").equals("root") && launcher.endsWith("bin/mart")) {
            command.addAll(List.of(
                    Requirements.program("setpriv").toString(), "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of(launcher.toString(), "demo", "--scale", "0.01"));
        ProcessBuilder demo =
                new ProcessBuilder(command).directory(launcher.getParent().toFile());
        demo.environment().keySet().retainAll(Set.of("PATH", "JAVA_HOME"));
        demo.environment().putAll(variables);
        assertThat(Programs.run(demo))
                .contains("lineorder", "profit", "ARGENTINA", "map-side")
                .doesNotContain("WARN ", "ERROR");
    }

    @Test
    void demoServesTheConsoleFromThePackageUntilStopped() throws IOException {
        try (MartProcess demo = mart("demo", "--scale", 0.01, "--serve")) {
            demo.awaitReady();
            URI console = URI.create("http://127.0.0.1:" + demo.httpPort() + "/");
            assertThat(Resources.toString(console.toURL(), UTF_8)).contains("<title>Mart</title>");
            assertThat(Resources.toByteArray(
                            console.resolve("lib/lit-html/lit-html.js").toURL()))
                    .isNotEmpty();
            demo.terminate();
            assertThat(demo.output()).contains("sign in as admin", "Stopped.");
        }
    }

    @Test
    void mistakesAreToldInOneLine() throws IOException {
        assertThat(run(2, "strat")).contains("strat", "Commands:");
        assertThat(run(2, "worker", "--port", 0)).contains("--data", "--zookeeper");
        assertThat(run(1, "worker", "--port", 0, "--data", folder, "--zookeeper", "127.0.0.1:" + Programs.freePort()))
                .contains("MART_CLUSTER_SECRET is not set");
        assertThat(run(1, "worker", "--port", 0, "--data", folder, "--zookeeper", "127.0.0.1:x"))
                .contains("must be host:port");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(run(1, "zookeeper", "--data", folder, "--port", taken.getLocalPort()))
                    .endsWith("Address already in use");
        }
        assertThat(run(1, "start", "--data", folder, "--sql-port", 70_000)).contains("70000 is not a port");
        assertThat(run(1, "sql", "-f", folder.resolve("absent.sql"))).startsWith("mart: no such file:");
        variables.put("PGPORT", Integer.toString(Programs.freePort()));
        assertThat(run(1, "sql", "-c", "SELECT 1")).startsWith("mart: no server answers at");
    }

    @Test
    void sqlReachesALocalServerWithNoSetUpAndDataOutlivesIt() throws IOException {
        Path data = folder.resolve("data");
        variables.putAll(Map.of("MART_DATA", data.toString(), "MART_SQL_PORT", "0", "MART_HTTP_PORT", "0"));
        Path script = Files.writeString(folder.resolve("script.sql"), """
            CREATE TABLE visit (id int, town text);
            -- A comment; and a semicolon in a string.
            INSERT INTO visit VALUES (1, 'Oslo;Nord'), (20, NULL);
            SELECT
              nothing FROM visit;
            INSERT INTO visit VALUES (3, 'not reached');
            """);
        try (MartProcess server = mart("start", "--workers", 2)) {
            server.awaitReady();
            variables.remove("MART_HTTP_PORT");
            Path password = data.resolve("naming/admin-password");
            assertThat(server.output()).contains(password.toString());
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(password)))
                    .isEqualTo("rw-------");
            assertThat(run(1, "sql", "-f", script))
                    .contains("INSERT 0 2", script + ":5: ERROR 42703: column \"nothing\" does not exist");

            assertThat(inShell("printf 'zip,price\\n01067,1.50\\n' | gzip | \"$0\" load town -"))
                    .containsSubsequence("CREATE TABLE town", "Loaded 1 row into town.");

            assertThat(run(1, "start", "--http-port", 0)).contains("is in use by another server");
            assertThat(run(
                            1,
                            "start",
                            "--data",
                            folder.resolve("other"),
                            "--http-port",
                            0,
                            "--sql-port",
                            server.sqlPort()))
                    .contains("mart: ", Integer.toString(server.sqlPort()), "in use")
                    .doesNotContain("\tat ");

            server.terminate();
            assertThat(server.output()).endsWith("Stopped.").doesNotContain("WARN ", "ERROR");
        }
        assertThat(run(1, "start", "--workers", 1)).contains("is spread over 2 workers");
        try (MartProcess server = mart("start", "--http-port", 0)) {
            server.awaitReady();
            assertThat(run(0, "sql", "-c", "SELECT * FROM visit ORDER BY id").strip())
                    .isEqualTo("""
                        id | town
                        ----+-----------
                          1 | Oslo;Nord
                         20 |
                        (2 rows)\
                        """);
        }
    }

    @Test
    void aClusterGrowsShrinksAndIsRestoredFromItsBackup() throws IOException {
        variables.putAll(Map.of("MART_CLUSTER_SECRET", "commands-secret", "MART_ADMIN_PASSWORD", "commands-password"));
        Path backup = folder.resolve("backup");
        String total = "SELECT sum(n) FROM number";
        int zooKeeperPort = Programs.freePort();
        int workerPort = Programs.freePort();
        String address = "127.0.0.1:" + workerPort;
        try (MartProcess server = mart(
                        "start",
                        "--data",
                        folder.resolve("first"),
                        "--sql-port",
                        0,
                        "--http-port",
                        0,
                        "--zookeeper-port",
                        zooKeeperPort);
                MartProcess worker = mart(
                        "worker",
                        "--data",
                        folder.resolve("extra"),
                        "--zookeeper",
                        "127.0.0.1:" + zooKeeperPort,
                        "--port",
                        workerPort)) {
            server.awaitReady();
            worker.awaitReady();
            run(
                    0,
                    "sql",
                    "-c",
                    "CREATE TABLE number (n int) FRAGMENT BY (n); INSERT INTO number SELECT generate_series FROM"
                            + " generate_series(1, 1000)");
            assertThat(run(1, "node", "add", "127.0.0.1:" + Programs.freePort()))
                    .startsWith("mart: ")
                    .doesNotContain("\tat ");
            assertThat(run(0, "node", "add", address, "--wait"))
                    .endsWith("is active, with 16 fragments of a target of 16.");
            assertThat(run(0, "node", "list")).containsPattern(address + " +\\| active +\\| +16 ");
            assertThat(run(0, "backup", backup)).contains("1,000 rows");
            assertThat(run(0, "node", "remove", address, "--wait")).endsWith("can be stopped.");
            worker.terminate();
            assertThat(run(0, "sql", "-c", total)).contains("500500");
        }
        try (MartProcess server =
                mart("start", "--data", folder.resolve("second"), "--sql-port", 0, "--http-port", 0, "--workers", 3)) {
            server.awaitReady();
            assertThat(run(0, "restore", backup)).contains("1,000 rows");
            assertThat(run(0, "sql", "-c", total)).contains("500500");
        }
    }
}
