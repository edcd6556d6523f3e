package dev.mart.server.sql;

import dev.mart.common.error.SqlError;
import java.util.List;

/// Reads SQL text.
public final class SqlParser {
    private SqlParser() {}

    /// The statements in `sql`, which semicolons separate; none if it has only blanks and comments.
    public static List<ParsedStatement> parse(String sql) {
        if (sql.isBlank()) {
            return List.of();
        }
        throw SqlError.unsupported(sql);
    }
}
