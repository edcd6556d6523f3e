package dev.mart.server.importer;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// The folders of a naming node's host that imports may use. Either may be absent.
///
/// @param files the only place from which files are imported
/// @param drivers holds the jars of JDBC drivers
public record ImportFolders(@Nullable Path files, @Nullable Path drivers) {
    public static final ImportFolders NONE = new ImportFolders(null, null);
}
