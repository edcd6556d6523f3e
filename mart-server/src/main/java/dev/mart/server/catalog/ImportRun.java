package dev.mart.server.catalog;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import org.jspecify.annotations.Nullable;

/// One run of an import. Times are in milliseconds since 1970.
///
/// @param id counts the import's runs from 1
/// @param rows how many it added or changed
/// @param watermark the import's, once this run had committed
public record ImportRun(
        long id,
        Cause cause,
        State state,
        long queuedAt,
        @Nullable Long startedAt,
        @Nullable Long endedAt,
        long rows,
        @Nullable String watermark,
        @Nullable Failure failure) {
    public enum Cause {
        MANUAL,
        SCHEDULE,
        /// It takes the place of an interrupted run.
        RETRY
    }

    public enum State {
        QUEUED,
        RUNNING,
        CANCELLING,
        SUCCEEDED,
        FAILED,
        CANCELLED,
        /// Its leader stopped before it had committed.
        INTERRUPTED
    }

    /// An error, cut to a length that suits ZooKeeper.
    public record Failure(
            SqlState state,
            String message,
            @Nullable String detail,
            @Nullable String hint) {
        private static final int MAX_CHARS = 600;

        static Failure of(SqlError error) {
            String detail = Joiner.on(' ').skipNulls().join(error.detail(), error.context());
            return new Failure(
                    error.state(),
                    shorten(error.getMessage()),
                    Strings.emptyToNull(shorten(detail)),
                    error.hint() == null ? null : shorten(error.hint()));
        }

        private static String shorten(String text) {
            return text.codePointCount(0, text.length()) <= MAX_CHARS
                    ? text
                    : text.substring(0, text.offsetByCodePoints(0, MAX_CHARS)) + "...";
        }

        public SqlError toError() {
            return SqlError.of(state, "%s", message).detail(detail).hint(hint);
        }
    }

    static ImportRun queued(long id, Cause cause, long now) {
        return new ImportRun(id, cause, State.QUEUED, now, null, null, 0, null, null);
    }

    public ImportRun started(long now) {
        return new ImportRun(id, cause, State.RUNNING, queuedAt, now, null, 0, null, null);
    }

    ImportRun cancelling() {
        return new ImportRun(id, cause, State.CANCELLING, queuedAt, startedAt, null, 0, null, null);
    }

    public ImportRun succeeded(long now, long rowCount, @Nullable String reached) {
        return new ImportRun(id, cause, State.SUCCEEDED, queuedAt, startedAt, now, rowCount, reached, null);
    }

    /// For a run that changed nothing.
    public ImportRun ended(State how, long now, @Nullable SqlError error) {
        return new ImportRun(
                id, cause, how, queuedAt, startedAt, now, 0, null, error == null ? null : Failure.of(error));
    }

    public boolean hasEnded() {
        return endedAt != null;
    }
}
