package dev.mart.server.load;

import dev.mart.server.copy.CopySource;
import java.util.List;
import java.util.OptionalLong;

/// A database, as a load sees it: a session with a transaction open. Failures are [SqlError]s.
public interface Destination {
    /// The SQLSTATE of the notice that a COPY is skipped for its label. It comes before the data is asked for.
    String REPEATED_LABEL = "42710";

    /// Runs one statement, and returns its rows as text, if it has any. They must hold no NULL.
    List<List<String>> query(String sql);

    /// Runs a `COPY ... FROM STDIN`. Returns its count of rows, or nothing if its label was loaded before.
    OptionalLong copyIn(String sql, CopySource rows);
}
