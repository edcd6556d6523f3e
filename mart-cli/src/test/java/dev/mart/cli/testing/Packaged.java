package dev.mart.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.cli.harness.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/// The package that Maven has just built, unpacked as a user would: outside the checkout, for anyone to read.
public final class Packaged {
    private static Path launcher;

    private Packaged() {}

    /// The package's `bin/mart`. Outside Maven, which names the package, the checkout's launcher stands in.
    public static synchronized Path launcher() throws IOException {
        String archive = System.getProperty("mart.package");
        if (archive == null) {
            return Path.of("../mart").toAbsolutePath().normalize();
        }
        if (launcher == null) {
            Path folder = Files.createTempDirectory("mart unpacked with a space ");
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
            Programs.run(new ProcessBuilder("tar", "-xzf", archive, "-C", folder.toString()));
            String name = Path.of(archive).getFileName().toString().replace(".tar.gz", "");
            assertThat(folder.toFile().list()).as("the package's top folder").containsExactly(name);
            launcher = folder.resolve(name).resolve("bin/mart");
        }
        return launcher;
    }

    private static void delete(Path folder) {
        try {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
