package dev.mart.server.load;

import com.google.common.base.Splitter;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.ByteOutput;
import dev.mart.server.copy.CopySource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A file's rows in COPY's text format. Each value has been checked against its column, so that a bad row is named
/// by its place in the file, and can be left out.
public final class CopyRows implements CopySource, AutoCloseable {
    private static final int PIECE_BYTES = 256 << 10;

    private final DataFile file;
    private final LoadListener listener;
    private final List<Field> fields;
    private final CellConverter[] converters;
    private final ByteOutput piece = new ByteOutput();
    private final DataFile.Pass pass;
    private long rows;
    private long rejectedRows;
    private @Nullable RejectedRow firstRejected;
    private boolean ended;

    public CopyRows(DataFile file, List<TargetColumn> table, LoadOptions options, LoadListener listener) {
        this.file = file;
        this.listener = listener;
        fields = file.fields(listener);
        converters = ColumnMatching.match(file, table, options.ignoreExtra(), listener)
                .toArray(CellConverter[]::new);
        pass = file.open();
    }

    /// The column of each field of a line.
    public List<TargetColumn> columns() {
        return Arrays.stream(converters).map(CellConverter::column).toList();
    }

    public long rejectedRows() {
        return rejectedRows;
    }

    @Override
    public byte @Nullable [] next() {
        piece.clear();
        while (!ended && piece.size() < PIECE_BYTES) {
            Row row = pass.next();
            if (row == null) {
                end();
            } else {
                append(row);
            }
        }
        listener.progress(
                file,
                LoadListener.Phase.LOADING,
                rows,
                ended ? 1 : pass.reader().fraction());
        return piece.size() == 0 ? null : Arrays.copyOf(piece.bytes(), piece.size());
    }

    /// Reads the whole file, and returns its first rows as they would be sent.
    Preview preview(@Nullable String ddl, int limit) {
        List<List<@Nullable String>> first = new ArrayList<>();
        for (Row row = pass.next(); row != null; row = pass.next()) {
            piece.clear();
            append(row);
            if (first.size() < limit && piece.size() > 0) {
                String line = piece.toString();
                first.add(Splitter.on('\t')
                        .splitToStream(line.substring(0, line.length() - 1))
                        .map(CopyRows::unescape)
                        .toList());
            }
            if (rows % PIECE_BYTES == 0) {
                listener.progress(
                        file, LoadListener.Phase.SCANNING, rows, pass.reader().fraction());
            }
        }
        end();
        List<Preview.Match> columns = Arrays.stream(converters)
                .map(cells -> new Preview.Match(
                        cells.column().name(),
                        cells.field().header(),
                        TypeNames.print(cells.column().type())))
                .toList();
        return new Preview(file.format(), ddl, columns, rows, first);
    }

    private static @Nullable String unescape(String field) {
        return field.equals("\\N") ? null : field.translateEscapes();
    }

    private void append(Row row) {
        if (row.fault() != null) {
            reject(row, SqlState.BAD_COPY_FILE_FORMAT, row.fault());
            return;
        }
        int lineStart = piece.size();
        for (int i = 0; i < converters.length; i++) {
            int valueStart = piece.size();
            try {
                if (!converters[i].write(row, piece)) {
                    piece.writeByte('\\');
                    piece.writeByte('N');
                } else if (converters[i].mayNeedEscapes()) {
                    escapeFrom(valueStart);
                }
            } catch (CellConverter.BadValue e) {
                piece.truncate(lineStart);
                reject(
                        row,
                        e.error().state(),
                        "column \"" + converters[i].field().header() + "\": " + e.getMessage());
                return;
            }
            piece.writeByte(i == converters.length - 1 ? '\n' : '\t');
        }
        rows++;
    }

    private void escapeFrom(int start) {
        byte[] bytes = piece.bytes();
        int at = start;
        while (at < piece.size() && escapeOf(bytes[at]) == 0) {
            at++;
        }
        if (at < piece.size()) {
            byte[] rest = Arrays.copyOfRange(bytes, at, piece.size());
            piece.truncate(at);
            for (byte value : rest) {
                if (escapeOf(value) != 0) {
                    piece.writeByte('\\');
                }
                piece.writeByte(escapeOf(value) != 0 ? escapeOf(value) : value);
            }
        }
    }

    private static int escapeOf(byte value) {
        return switch (value) {
            case '\\' -> '\\';
            case '\t' -> 't';
            case '\n' -> 'n';
            case '\r' -> 'r';
            default -> 0;
        };
    }

    private void reject(Row row, SqlState state, String reason) {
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
        firstRejected = firstRejected == null ? rejected : firstRejected;
        rejectedRows++;
        listener.rejected(rejected);
    }

    /// A file with no good row was surely read in the wrong way, and its label must not count as loaded.
    private void end() {
        ended = true;
        if (rows == 0 && firstRejected != null) {
            throw firstRejected.error().hint("No row of this file can be loaded.");
        }
        pass.reader().notices().forEach(notice -> listener.notice(file.name() + ": " + notice));
    }

    @Override
    public void close() {
        pass.close();
    }
}
