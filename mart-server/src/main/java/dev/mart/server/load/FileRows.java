package dev.mart.server.load;

import dev.mart.common.error.SqlState;
import dev.mart.server.copy.CopySource;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One pass over a file on its way into a table. Each value is checked against its column, so that a bad row is
/// named by its place in the file, and can be left out.
public abstract sealed class FileRows implements CopySource, AutoCloseable permits CopyRows, CopyBatches {
    final DataFile file;
    final LoadListener listener;
    final CellConverter[] converters;
    final DataFile.Pass pass;
    /// The good rows so far.
    long rows;

    private final List<Field> fields;
    private long rejectedRows;
    private @Nullable RejectedRow firstRejected;

    FileRows(DataFile file, List<TargetColumn> table, LoadOptions options, LoadListener listener) {
        this.file = file;
        this.listener = listener;
        fields = file.fields(listener);
        converters = ColumnMatching.match(file, table, options.ignoreExtra(), listener)
                .toArray(CellConverter[]::new);
        pass = file.open();
    }

    /// The column of each field of a row.
    public final List<TargetColumn> columns() {
        return Arrays.stream(converters).map(CellConverter::column).toList();
    }

    /// The `FORMAT` of the COPY that reads these bytes.
    abstract String copyFormat();

    final long rejectedRows() {
        return rejectedRows;
    }

    final void reject(Row row, CellConverter.BadValue value) {
        reject(row, value.error().state(), "column \"" + value.header() + "\": " + value.getMessage());
    }

    final void reject(Row row, SqlState state, String reason) {
        IntStream unnamed = IntStream.range(fields.getLast().index() + 1, row.count());
        List<String> values = IntStream.concat(fields.stream().mapToInt(Field::index), unnamed)
                .mapToObj(row::text)
                .toList();
        RejectedRow rejected = new RejectedRow(
                file.name(),
                row.line(),
                state,
                reason,
                fields.stream().map(Field::header).toList(),
                values);
        // Rows whose keys are taken do not suggest that the file was misread.
        firstRejected = firstRejected == null && state != SqlState.UNIQUE_VIOLATION ? rejected : firstRejected;
        rejectedRows++;
        listener.rejected(rejected);
    }

    /// A file with no good row was surely read in the wrong way, and its label must not count as loaded.
    final void end() {
        if (rows == 0 && firstRejected != null) {
            throw firstRejected.error().hint("No row of this file can be loaded.");
        }
        pass.reader().notices().forEach(notice -> listener.notice(file.name() + ": " + notice));
    }

    @Override
    public final void close() {
        pass.close();
    }
}
