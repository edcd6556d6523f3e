package dev.mart.server.load;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.List;

/// A row that cannot be loaded.
///
/// @param line for Parquet, the number of the row
/// @param values as the file has them, one for each header and then any that have none
public record RejectedRow(
        String file, long line, SqlState state, String reason, List<String> headers, List<String> values) {
    public SqlError error() {
        return SqlError.of(state, "%s, line %d: %s", file, line, reason);
    }
}
