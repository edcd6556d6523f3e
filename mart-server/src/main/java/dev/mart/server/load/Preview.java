package dev.mart.server.load;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a load of one file would do.
///
/// @param ddl the statement that would create the table, or null if it is there
/// @param rows the first of `rowCount` rows, as they would be sent
public record Preview(
        Format format, @Nullable String ddl, List<Match> columns, long rowCount, List<List<@Nullable String>> rows) {
    /// A column of the table, and the header of the file's column that fills it.
    public record Match(String name, String header, String type) {}
}
