package dev.mart.server.load;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/// The rows of a CSV file or a sheet as they are, before anything is known of titles or headers.
interface Grid extends Closeable {
    /// Returns false after the last row.
    boolean read(Row into) throws IOException;

    /// See [RowReader#fraction].
    double fraction();

    /// What parts the fields of a line. A sheet has none, and its rows may end early.
    Optional<Character> delimiter();
}
