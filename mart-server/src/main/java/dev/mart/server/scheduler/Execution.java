package dev.mart.server.scheduler;

import dev.mart.common.error.SqlError;
import dev.mart.engine.flow.Sink;

/// One run of a query.
@SuppressWarnings("DoNotCallSuggester")
public final class Execution {
    /// Gives all rows to `sink`, from one thread at a time, then finishes it.
    public QueryProfile run(Sink sink) {
        throw SqlError.unsupported("a query");
    }
    /// Makes [#run] fail with `reason`, now or when it is called. Any thread may cancel.
    public void cancel(SqlError reason) {}
}
