package dev.mart.server.importer;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the JDBC driver for a URL: one from the driver folder, or else PostgreSQL's, which Mart has. The folder's jars
/// see nothing of Mart's own libraries, and a jar that is added needs no restart.
final class Drivers {
    private final @Nullable Path folder;
    private List<Path> jars = List.of();
    private List<Driver> loaded = List.of();

    Drivers(@Nullable Path folder) {
        this.folder = folder;
    }

    Driver find(String url) throws SQLException {
        for (Driver driver : Iterables.concat(inFolder(), List.of(new org.postgresql.Driver()))) {
            if (driver.acceptsURL(url)) {
                return driver;
            }
        }
        throw SqlError.of(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "no JDBC driver accepts the url")
                .hint("Check it, or put the driver's jar in the folder that --driver-folder names on each naming"
                        + " node.");
    }

    private synchronized List<Driver> inFolder() {
        if (folder == null || Files.notExists(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> found = files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
            if (!found.equals(jars)) {
                loaded = load(found);
                jars = found;
            }
            return loaded;
        } catch (IOException | ServiceConfigurationError | LinkageError e) {
            throw SqlError.of(SqlState.IO_ERROR, "could not load the drivers in \"%s\": %s", folder, e)
                    .causedBy(e);
        }
    }

    /// The class loader stays open, as a run may be using it when the next is made.
    private static List<Driver> load(List<Path> jars) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path jar : jars) {
            urls.add(jar.toUri().toURL());
        }
        ClassLoader loader =
                new URLClassLoader("drivers", urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        return ImmutableList.copyOf(ServiceLoader.load(Driver.class, loader));
    }
}
