package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.bench.site.Site;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.harness.MartProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/// A new `mart start` with one worker, for the benchmarks that time how it is filled. Closing it deletes its folder.
final class EmptyMart implements AutoCloseable {
    private static final String PASSWORD = "empty";
    private static final Duration MEMORY_POLL = Duration.ofMillis(20);

    /// One `mart load`, from the start of its process to the end.
    record Load(Duration time, long peakBytes) {}

    private final Site site;
    private final Path folder;
    private final Map<String, String> variables;
    private final MartProcess server;

    EmptyMart(Site site) throws IOException {
        this.site = site;
        folder = Files.createTempDirectory(Files.createDirectories(site.folder()), "empty");
        variables = Map.of("XDG_STATE_HOME", folder.toString(), "MART_ADMIN_PASSWORD", PASSWORD);
        server = new MartProcess(
                site.launcher(),
                variables,
                "start",
                "--data",
                folder.resolve("data"),
                "--sql-port",
                0,
                "--http-port",
                0);
    }

    /// For files that are to go when the server does.
    Path folder() {
        return folder;
    }

    Connection connect() throws SQLException {
        return Endpoint.localMart(server.sqlPort(), PASSWORD).connect();
    }

    Load load(String table, Path file) throws IOException {
        Stopwatch time = Stopwatch.createStarted();
        try (MartProcess load = new MartProcess(site.launcher(), variables, "load", table, file)) {
            long peak = 0;
            while (load.isAlive()) {
                peak = Math.max(peak, load.peakResidentBytes().orElse(0L));
                Uninterruptibles.sleepUninterruptibly(MEMORY_POLL);
            }
            checkState(load.awaitExit() == 0, "mart load failed:\n%s", load.output());
            return new Load(time.elapsed(), peak);
        }
    }

    /// Stops the server, and gives the size of all files in its worker's folder, which has one copy of each table.
    long stopAndWeigh() throws IOException {
        server.terminate();
        try (Stream<Path> files = Files.walk(folder.resolve("data/worker-1"))) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
