package dev.mart.server.load;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One pass over the data rows of a file.
interface RowReader extends Closeable {
    /// For JSON, those seen so far.
    List<Field> fields();

    /// The next row, which is good until the next call, or null after the last.
    @Nullable
    Row next() throws IOException;

    /// How much of the file has been read, from 0 to 1, or NaN if that is not known.
    double fraction();

    /// What was left out so far, for the user to know.
    default List<String> notices() {
        return List.of();
    }

    /// Whether the file comes from a place where 1.234 may well be a thousand and more.
    default boolean suggestsDecimalComma() {
        return false;
    }
}
