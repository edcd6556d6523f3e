package dev.mart.cli.command;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.server.importer.ImportFolders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The flags for the folders that a naming node's imports may use.

final class ImportFlags {
    @Option(
            names = "--import-folder",
            paramLabel = "DIR",
            order = 60,
            description = "The only folder from which imports read files. Default: none.")
    @Nullable
    Path files;

    @Option(
            names = "--driver-folder",
            paramLabel = "DIR",
            order = 61,
            description = "Holds the jars of JDBC drivers for imports. PostgreSQL's is built in.")
    @Nullable
    Path drivers;

    ImportFolders folders() {
        for (Path folder : Arrays.asList(files, drivers)) {
            checkArgument(folder == null || Files.isDirectory(folder), "%s is not a folder", folder);
        }
        return new ImportFolders(files, drivers);
    }
}
