package dev.mart.server.copy;

import dev.mart.common.error.SqlError;
import dev.mart.engine.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One lane's way through the input of a COPY. The lanes share its chunks out among themselves.
interface ChunkReader {
    /// The rows of the chunk with this `number`, counted from 0, from `lines` lines. If there is a `fault`, it is on
    /// the last of those lines.
    record Parsed(
            long number,
            Batch rows,
            int lines,
            boolean sawEndMarker,
            @Nullable Fault fault) {
        static Parsed failed(long number, int line, SqlError error, String place) {
            return new Parsed(number, new Batch(List.of(), 0), line, false, new Fault(error, place));
        }
    }

    /// What is wrong with a line. `place` follows the line's number in the error's context.
    record Fault(SqlError error, String place) {}

    /// Takes the next chunk that no lane has had; null after the last.
    @Nullable
    Parsed next();

    /// The number, within the chunk last taken, of the line on which one of its rows ends.
    int lineOf(int row);

    /// The size of the reader's own buffer.
    long retainedBytes();
}
