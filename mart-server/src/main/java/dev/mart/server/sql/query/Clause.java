package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;

/// Where a term stands, which decides what it may contain.
enum Clause {
    /// The list after SELECT, ORDER BY and DISTINCT ON.
    OUTPUT("SELECT"),
    HAVING("HAVING"),
    WINDOW("window definitions"),
    WHERE("WHERE"),
    JOIN("JOIN conditions"),
    GROUP_BY("GROUP BY"),
    FILTER("FILTER"),
    LIMIT("LIMIT"),
    OFFSET("OFFSET"),
    FRAME("window frames"),
    VALUES("VALUES"),
    UPDATE("UPDATE"),
    RETURNING("RETURNING"),
    TRANSFORM("transform expressions"),
    FROM_FUNCTION("functions in FROM"),
    LATERAL("FROM clause of their own query level"),
    DEFAULT("DEFAULT expressions");

    private final String description;

    Clause(String description) {
        this.description = description;
    }

    void checkAllowsAggregate(String what, int position) {
        if (this != OUTPUT && this != HAVING && this != WINDOW) {
            throw SqlError.of(SqlState.GROUPING_ERROR, "%s are not allowed in %s", what, description)
                    .at(position);
        }
    }

    void checkAllowsWindow(int position) {
        if (this != OUTPUT) {
            throw SqlError.of(SqlState.WINDOWING_ERROR, "window functions are not allowed in %s", description)
                    .at(position);
        }
    }

    void checkAllowsSeries(int position) {
        if (this != OUTPUT && this != FROM_FUNCTION) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "set-returning functions are not allowed in %s",
                            description)
                    .at(position);
        }
    }
}
