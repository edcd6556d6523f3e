package dev.mart.common.message;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import org.jspecify.annotations.Nullable;

/// A [SqlError] on its way between nodes.
public record Failure(
        SqlState state,
        String message,
        @Nullable String detail,
        @Nullable String hint,
        @Nullable String context) {
    public static Failure of(SqlError error) {
        return new Failure(error.state(), error.getMessage(), error.detail(), error.hint(), error.context());
    }

    public SqlError toError() {
        return SqlError.of(state, "%s", message).detail(detail).hint(hint).context(context);
    }
}
