package dev.mart.cli.client;

import dev.mart.server.auth.PrivateFile;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.slf4j.LoggerFactory;

/// A running `mart start`. It leaves a note, named for its SQL port, in its user's state folder, so that client
/// commands find it with no set-up.
///
/// @param passwordFile where the administrator's password is, if the server made one up
/// @param authority the certificate to trust, if the server must be called over TLS
public record LocalServer(String host, int sqlPort, int httpPort, Path passwordFile, Optional<Path> authority) {

    /// Leaves the note; closing the result takes it away. A server runs on without a note that it cannot write.
    public Closeable announce(Map<String, String> environment) {
        Properties note = new Properties();
        note.setProperty("pid", Long.toString(ProcessHandle.current().pid()));
        note.setProperty("host", host);
        note.setProperty("sqlPort", Integer.toString(sqlPort));
        note.setProperty("httpPort", Integer.toString(httpPort));
        note.setProperty("passwordFile", passwordFile.toAbsolutePath().toString());
        authority.ifPresent(path -> note.setProperty("authority", path.toString()));
        Path file = folder(environment).resolve(sqlPort + ".properties");
        try {
            Files.createDirectories(folder(environment));
            StringWriter text = new StringWriter();
            note.store(text, "A running \"mart start\"");
            PrivateFile.write(file, text.toString());
            return () -> Files.deleteIfExists(file);
        } catch (IOException e) {
            // Not a constant, because client commands use this class too, and logging is slow to set up.
            LoggerFactory.getLogger(LocalServer.class)
                    .warn(
                            "Client commands will need PGPORT and PGPASSWORD, as {} cannot be written: {}",
                            file,
                            e.toString());
            return () -> {};
        }
    }

    /// The servers that are still running, from the last started to the first.
    static List<LocalServer> running(Map<String, String> environment) throws IOException {
        File[] notes = folder(environment).toFile().listFiles((_, name) -> name.endsWith(".properties"));
        List<LocalServer> servers = new ArrayList<>();
        if (notes != null) {
            Arrays.sort(notes, Comparator.comparingLong(File::lastModified).reversed());
            for (File note : notes) {
                read(note.toPath()).ifPresent(servers::add);
            }
        }
        return servers;
    }

    private static Optional<LocalServer> read(Path file) throws IOException {
        Properties note = new Properties();
        try (Reader reader = Files.newBufferedReader(file)) {
            note.load(reader);
        }
        return ProcessHandle.of(Long.parseLong(note.getProperty("pid", "-1")))
                .map(_ -> new LocalServer(
                        note.getProperty("host", ""),
                        Integer.parseInt(note.getProperty("sqlPort", "0")),
                        Integer.parseInt(note.getProperty("httpPort", "0")),
                        Path.of(note.getProperty("passwordFile", "")),
                        Optional.ofNullable(note.getProperty("authority")).map(Path::of)));
    }

    private static Path folder(Map<String, String> environment) {
        return ClientSettings.stateFolder(environment).resolve("servers");
    }
}
