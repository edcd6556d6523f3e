package dev.mart.common.error;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A failure that a client sees, with the fields of PostgreSQL's error report.
public final class SqlError extends RuntimeException {
    private final SqlState state;
    private final String message;
    private @Nullable String detail;
    private @Nullable String hint;
    private @Nullable String context;
    private int position;

    private SqlError(SqlState state, String message) {
        this.state = state;
        this.message = message;
    }

    @FormatMethod
    public static SqlError of(SqlState state, String format, @Nullable Object... arguments) {
        return new SqlError(state, String.format(Locale.ROOT, format, arguments));
    }

    /// Refuses SQL that Mart does not run; `construct` names it, as in "WITH RECURSIVE".
    public static SqlError unsupported(String construct) {
        return of(SqlState.FEATURE_NOT_SUPPORTED, "%s is not supported", construct);
    }

    /// The error to report for any failure: itself if it is one, else an internal error that keeps the cause.
    public static SqlError from(Throwable failure) {
        return switch (failure) {
            case SqlError error -> error;
            case OutOfMemoryError _ ->
                of(SqlState.OUT_OF_MEMORY, "out of memory").causedBy(failure);
            case StackOverflowError _ ->
                of(SqlState.STATEMENT_TOO_COMPLEX, "stack depth limit exceeded").causedBy(failure);
            default ->
                of(SqlState.INTERNAL_ERROR, "internal error: %s", failure).causedBy(failure);
        };
    }

    public SqlState state() {
        return state;
    }

    @Override
    public String getMessage() {
        return message;
    }

    public @Nullable String detail() {
        return detail;
    }

    public SqlError detail(@Nullable String detail) {
        this.detail = detail;
        return this;
    }

    public @Nullable String hint() {
        return hint;
    }

    public SqlError hint(@Nullable String hint) {
        this.hint = hint;
        return this;
    }

    /// What was being done, as in "COPY sale, line 3, column amount".
    public @Nullable String context() {
        return context;
    }

    public SqlError context(@Nullable String context) {
        this.context = context;
        return this;
    }

    /// The place in the statement's text, counted in characters from 1; 0 if there is none.
    public int position() {
        return position;
    }

    /// Sets the position, unless a more exact one is already set.
    public SqlError at(int position) {
        if (this.position == 0) {
            this.position = position;
        }
        return this;
    }

    public SqlError causedBy(Throwable cause) {
        initCause(cause);
        return this;
    }
}
