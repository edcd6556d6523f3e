package dev.mart.cli.load;

import com.google.common.collect.Iterables;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.load.RejectedRow;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Keeps rejected rows as CSV: where each came from and why, then its own values. So once they are corrected, the file
/// can be loaded with `--ignore-extra`. It is only written if a row is rejected.
public final class RejectsFile implements Closeable {
    private static final List<String> OWN_HEADERS = List.of("rejected_file", "rejected_line", "rejected_reason");

    private final Path path;
    private @Nullable CsvWriter writer;
    private List<String> headers = List.of();

    public RejectsFile(Path path) {
        this.path = path;
    }

    /// Writes a line of headers whenever they change.
    void add(RejectedRow row) {
        try {
            writer = writer == null
                    ? CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(path)
                    : writer;
        } catch (IOException e) {
            throw SqlError.of(SqlState.IO_ERROR, "cannot write rejected rows to %s", path)
                    .detail(e.toString())
                    .causedBy(e);
        }
        if (!headers.equals(row.headers())) {
            headers = row.headers();
            writer.writeRecord(Iterables.concat(OWN_HEADERS, headers));
        }
        writer.writeRecord(
                Iterables.concat(List.of(row.file(), Long.toString(row.line()), row.reason()), row.values()));
    }

    @Override
    public void close() throws IOException {
        if (writer != null) {
            writer.close();
        }
    }
}
