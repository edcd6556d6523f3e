package dev.mart.server.session;

import dev.mart.common.type.Column;
import dev.mart.engine.flow.Sink;
import dev.mart.server.system.ColumnOrigin;
import java.util.List;

/// Takes what each statement of a script gives.
public interface Results {
    /// Called for a statement that returns rows, even if there turn out to be none.
    Sink rows(List<Column> columns);

    /// For a client that is also told where the columns come from. See [Prepared#origins].
    default Sink rows(List<Column> columns, List<ColumnOrigin> origins) {
        return rows(columns);
    }

    /// `tag` is PostgreSQL's, as in `INSERT 0 3`.
    void complete(String tag);
}
