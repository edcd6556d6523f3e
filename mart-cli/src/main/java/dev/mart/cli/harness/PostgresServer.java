package dev.mart.cli.harness;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.cli.client.Endpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/// A throwaway PostgreSQL on loopback, with C collation and otherwise default settings.
public final class PostgresServer implements AutoCloseable {
    private static final String USER = "postgres";
    /// PostgreSQL refuses to run as root.
    private static final boolean AS_OTHER_USER = System.getProperty("user.name").equals("root");

    private final Path programs;
    private final Path folder;
    private final Endpoint endpoint;
    private final Thread stopAtExit = new Thread(this::stop);

    private PostgresServer(Path programs, Path folder, Endpoint endpoint) {
        this.programs = programs;
        this.folder = folder;
        this.endpoint = endpoint;
    }

    /// The folder of the server's programs: that of the `initdb` on the PATH, else the one that `pg_config` names.
    public static Optional<Path> findPrograms() throws IOException {
        Optional<Path> initdb = Programs.onPath("initdb");
        if (initdb.isEmpty() && Programs.onPath("pg_config").isPresent()) {
            String folder =
                    Programs.run(new ProcessBuilder("pg_config", "--bindir")).strip();
            initdb = Optional.of(Path.of(folder, "initdb")).filter(Files::isExecutable);
        }
        return initdb.isEmpty()
                ? initdb
                : Optional.ofNullable(initdb.get().toRealPath().getParent());
    }

    /// Starts a server in a new temporary folder, which `close` deletes.
    public static PostgresServer start() throws IOException {
        Path programs = findPrograms()
                .orElseThrow(() -> new IOException("PostgreSQL's initdb is not on the PATH, nor known to pg_config"));
        Path folder = Files.createTempDirectory("mart-postgres");
        Endpoint endpoint = new Endpoint(
                "127.0.0.1",
                Programs.freePort(),
                "postgres",
                USER,
                UUID.randomUUID().toString());
        Files.writeString(folder.resolve("password"), endpoint.password());
        if (AS_OTHER_USER) {
            Programs.run(new ProcessBuilder("chown", "-R", USER, folder.toString()));
        }
        PostgresServer server = new PostgresServer(programs, folder, endpoint);
        server.run(
                "initdb",
                "-U",
                USER,
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--locale=C",
                "-E",
                "UTF8",
                "--no-sync");
        server.run("pg_ctl", "start", "-l", "log", "-o", "-h 127.0.0.1 -k '' -p " + endpoint.port());
        Runtime.getRuntime().addShutdownHook(server.stopAtExit);
        return server;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
        stop();
    }

    private void stop() {
        try {
            run("pg_ctl", "stop", "-m", "immediate");
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(AS_OTHER_USER ? List.of("runuser", "-u", USER, "--") : List.of());
        command.addAll(List.of(programs.resolve(program).toString(), "-D", "data"));
        command.addAll(List.of(arguments));
        Programs.run(new ProcessBuilder(command).directory(folder.toFile()));
    }
}
