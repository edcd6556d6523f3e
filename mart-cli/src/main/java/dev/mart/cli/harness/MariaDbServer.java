package dev.mart.cli.harness;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/// A throwaway MariaDB on loopback. It has one database, and one user with a password.
public final class MariaDbServer implements AutoCloseable {
    public static final String USER = "reader";

    private static final String DATABASE = "source";
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private final Path folder;
    private final int port;
    private final String password;
    private final Process process;
    private final Thread stopAtExit = new Thread(this::stop);

    private MariaDbServer(Path folder, int port, String password, Process process) {
        this.folder = folder;
        this.port = port;
        this.password = password;
        this.process = process;
    }

    /// Debian keeps the server where only root's PATH looks.
    public static Optional<Path> findProgram() {
        return Programs.onPath("mariadbd")
                .or(() -> Optional.of(Path.of("/usr/sbin/mariadbd")).filter(Files::isExecutable));
    }

    /// Starts a server in a new temporary folder, which `close` deletes.
    public static MariaDbServer start() throws IOException, InterruptedException {
        Path program = findProgram().orElseThrow(() -> new IOException("mariadbd is not on the PATH"));
        Path folder = Files.createTempDirectory("mart-mariadb");
        int port = Programs.freePort();
        String password = UUID.randomUUID().toString();
        List<String> options = List.of(
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--innodb-log-file-size=8M",
                "--innodb-flush-log-at-trx-commit=0",
                "--debug-no-sync",
                "--character-set-server=utf8mb4");
        Programs.run(command("mariadb-install-db", options, "--skip-test-db"));
        Path setUp = Files.writeString(folder.resolve("init.sql"), """
            CREATE DATABASE %1$s;
            CREATE USER %2$s@'127.0.0.1' IDENTIFIED BY '%3$s';
            GRANT ALL ON %1$s.* TO %2$s@'127.0.0.1';
            """.formatted(DATABASE, USER, password));
        Process process = command(
                        program.toString(),
                        options,
                        "--bind-address=127.0.0.1",
                        "--port=" + port,
                        "--socket=" + folder.resolve("socket"),
                        "--skip-name-resolve",
                        "--init-file=" + setUp)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        MariaDbServer server = new MariaDbServer(folder, port, password, process);
        Runtime.getRuntime().addShutdownHook(server.stopAtExit);
        server.awaitReady();
        return server;
    }

    private static ProcessBuilder command(String program, List<String> options, String... more) {
        return new ProcessBuilder(ImmutableList.<String>builder()
                .add(program)
                .addAll(options)
                .add(more)
                .build());
    }

    private void awaitReady() throws IOException, InterruptedException {
        Stopwatch waited = Stopwatch.createStarted();
        for (String log = ""; !log.contains("ready for connections"); log = Files.readString(folder.resolve("log"))) {
            if (!process.isAlive() || waited.elapsed().compareTo(START_TIMEOUT) > 0) {
                close();
                throw new IOException("MariaDB did not start:\n" + log);
            }
            Thread.sleep(POLL_INTERVAL);
        }
    }

    public String url() {
        return "jdbc:mariadb://127.0.0.1:" + port + "/" + DATABASE;
    }

    public String password() {
        return password;
    }

    /// Needs MariaDB's driver on the class path.
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url() + "?allowMultiQueries=true", USER, password);
    }

    /// The jar of that driver, for a driver folder.
    public Path driverJar() throws SQLException, URISyntaxException {
        return Path.of(DriverManager.getDriver(url())
                .getClass()
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
        stop();
    }

    private void stop() {
        process.destroyForcibly().onExit().join();
        try {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
