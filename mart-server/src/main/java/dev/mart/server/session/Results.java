package dev.mart.server.session;

import dev.mart.common.type.Column;
import dev.mart.engine.flow.Sink;
import java.util.List;

/// Takes what each statement of a script gives.
public interface Results {
    /// Called for a statement that returns rows, even if there turn out to be none.
    Sink rows(List<Column> columns);

    /// `tag` is PostgreSQL's, as in `INSERT 0 3`.
    void complete(String tag);
}
