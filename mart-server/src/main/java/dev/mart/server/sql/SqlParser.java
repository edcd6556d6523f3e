package dev.mart.server.sql;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.sql.parser.ParserBase;
import java.util.List;

/// Reads SQL text.
public final class SqlParser {
    private SqlParser() {}

    /// The statements in `sql`, which semicolons separate; none if it has only blanks and comments.
    public static List<ParsedStatement> parse(String sql) {
        if (sql.length() > StatementLimits.MAX_CHARACTERS) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "statement is longer than %d characters",
                            StatementLimits.MAX_CHARACTERS)
                    .hint("Load large amounts of data with COPY.");
        }
        return sql.isEmpty() ? List.of() : List.copyOf(ParserBase.parse(sql));
    }
}
