package dev.mart.server.sql;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;

/// How large a statement may be. The limits bound the time, memory and stack that reading and planning it take.
public final class StatementLimits {
    public static final int MAX_CHARACTERS = 16 << 20;

    /// Of operators, parentheses, joins, subqueries and views within one another.
    public static final int MAX_DEPTH = 400;

    /// Of terms and columns, counting those of a view or a WITH query each time that it is used.
    public static final int MAX_TERMS = 1_000_000;

    /// What each query and subquery counts as, since it takes far longer to plan than a term.
    public static final int TERMS_PER_QUERY = 100;

    public static final int MAX_PARAMETERS = 65_535;
    public static final int MAX_RESULT_COLUMNS = 1664;
    public static final int MAX_TABLE_COLUMNS = 1600;
    public static final int MAX_GROUPING_SETS = 4096;

    private StatementLimits() {}

    public static void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw SqlError.of(
                    SqlState.STATEMENT_TOO_COMPLEX, "statement is nested more than %d levels deep", MAX_DEPTH);
        }
    }
}
