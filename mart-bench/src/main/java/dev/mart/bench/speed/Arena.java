package dev.mart.bench.speed;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.bench.site.Site;
import dev.mart.bench.workload.DataFiles;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.AdminClient;
import dev.mart.cli.client.ClientSettings;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.harness.MartProcess;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The flags that say where a benchmark runs, and a Mart with the workload loaded there.
public final class Arena {
    private static final String PASSWORD_FILE = "naming/admin-password";

    @Mixin
    Site site = new Site();

    @Option(names = "--workers", paramLabel = "N", description = "Workers in the Mart process. Default: 2.")
    int workers = 2;

    @Option(names = "--skip-load", description = "Use the data that Mart loaded in an earlier run, if there is any.")
    boolean skipLoad;

    /// A `mart start` process and a connection to it.
    public record Server(MartProcess process, Endpoint endpoint, Connection connection, AdminClient admin)
            implements AutoCloseable {
        @Override
        public void close() throws SQLException {
            try (process;
                    connection) {
                process.terminate();
            }
        }
    }

    Path folder(Workload workload) {
        return site.folder(workload);
    }

    DataFiles files(Workload workload) {
        return site.files(workload);
    }

    /// Starts Mart, loads it unless told not to, and reports both times.
    public Server startMart(Workload workload, PrintWriter out) throws IOException, SQLException {
        return startMart(workload, out, Map.of());
    }

    /// `settings` are further variables for the process.
    Server startMart(Workload workload, PrintWriter out, Map<String, String> settings)
            throws IOException, SQLException {
        Path data = folder(workload).resolve("mart-" + workers);
        Path loaded = data.resolve("loaded");
        boolean load = !skipLoad || !Files.exists(loaded);
        if (load && Files.exists(data)) {
            MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        Map<String, String> variables = new HashMap<>(Maps.filterKeys(
                System.getenv(),
                Set.of("MART_MEMORY", "MART_CACHE_MB", "MART_ALIGNED_COLUMNS", "MART_JAVA_OPTS")::contains));
        variables.putAll(settings);
        // The user's own client commands must not find this server.
        variables.put("XDG_STATE_HOME", data.toString());
        Stopwatch time = Stopwatch.createStarted();
        MartProcess process = new MartProcess(
                site.launcher(),
                variables,
                "start",
                "--data",
                data,
                "--workers",
                workers,
                "--sql-port",
                0,
                "--http-port",
                0);
        try {
            process.awaitReady();
            out.printf(
                    Locale.ROOT,
                    "Mart with %d workers, ready %s: %.1f s%n",
                    workers,
                    load ? "on a new folder" : "on its old data",
                    seconds(time.elapsed()));
            Endpoint endpoint = Endpoint.localMart(
                    process.sqlPort(),
                    Files.readString(data.resolve(PASSWORD_FILE)).strip());
            Connection connection = endpoint.connect();
            if (load) {
                out.printf(
                        Locale.ROOT,
                        "COPY into Mart: %.1f s%n",
                        seconds(files(workload).load(connection, workload.schema())));
                Files.createFile(loaded);
            }
            return new Server(
                    process, endpoint, connection, new AdminClient(new ClientSettings(endpoint, process.httpPort())));
        } catch (IOException | SQLException | RuntimeException e) {
            process.close();
            out.println(process.output());
            throw e;
        }
    }

    static double seconds(Duration time) {
        return time.toMillis() / 1e3;
    }
}
