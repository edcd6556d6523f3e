package dev.mart.cli.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Lists;
import dev.mart.cli.harness.MariaDbServer;
import dev.mart.cli.harness.PostgresServer;
import dev.mart.cli.harness.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/// What a test needs from outside the checkout. Where that is missing the test is skipped, or fails if CI=true.
public final class Requirements {
    private Requirements() {}

    public static Path program(String name) {
        return require(Programs.onPath(name), name + " is not on the PATH");
    }

    /// The program on the PATH, or else the system's own, whichever succeeds with these arguments.
    public static Path programThatRuns(String name, String... arguments) {
        return require(
                Stream.concat(Programs.onPath(name).stream(), Stream.of(Path.of("/usr/bin", name)))
                        .filter(program -> succeeds(program, arguments))
                        .findFirst(),
                name + " cannot run " + String.join(" ", arguments));
    }

    private static boolean succeeds(Path program, String[] arguments) {
        try {
            Programs.run(new ProcessBuilder(Lists.asList(program.toString(), arguments)));
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    public static void postgresServer() throws IOException {
        require(PostgresServer.findPrograms(), "PostgreSQL's server is not installed");
    }

    public static void mariaDbServer() {
        require(MariaDbServer.findProgram(), "MariaDB's server is not installed");
    }

    /// A file or folder under `shared`, the folder of outside data that lies beside the checkout.
    public static Path shared(String name) {
        Path path = Path.of("../../shared", name).toAbsolutePath().normalize();
        return require(Optional.of(path).filter(Files::exists), path + " does not exist");
    }

    private static Path require(Optional<Path> found, String otherwise) {
        if (found.isEmpty() && "true".equals(System.getenv("CI"))) {
            throw new AssertionError(otherwise);
        }
        assumeTrue(found.isPresent(), otherwise);
        return found.orElseThrow();
    }
}
