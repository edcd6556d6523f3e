package dev.mart.server.imports;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Where an import's rows come from.
public sealed interface ImportSource {
    /// Another database. `query` is in that database's own SQL.
    record Jdbc(String url, @Nullable String user, String query) implements ImportSource {}

    /// The files in the import folder whose paths match a glob. `reading` has the loader's options.
    record Folder(String pattern, Map<String, String> reading) implements ImportSource {}

    /// A query in Mart. A null `searchPath` stands for the cluster's.
    record Local(String query, @Nullable String searchPath) implements ImportSource {}
}
