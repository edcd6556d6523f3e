package dev.mart.server.load;

import com.google.common.base.Splitter;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.ByteOutput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A file's rows in COPY's text format.
public final class CopyRows extends FileRows {
    private static final int PIECE_BYTES = 256 << 10;

    private final ByteOutput piece = new ByteOutput();
    private final long[] taken;
    private int takenSeen;
    private boolean ended;

    public CopyRows(DataFile file, List<TargetColumn> table, LoadOptions options, LoadListener listener) {
        this(file, table, options, listener, new long[0]);
    }

    /// Also rejects the rows that [TakenKeys#among] found.
    CopyRows(DataFile file, List<TargetColumn> table, LoadOptions options, LoadListener listener, long[] taken) {
        super(file, table, options, listener);
        this.taken = taken;
    }

    @Override
    String copyFormat() {
        return "text";
    }

    @Override
    public byte @Nullable [] next() {
        piece.clear();
        while (!ended && piece.size() < PIECE_BYTES) {
            Row row = pass.next();
            if (row == null) {
                ended = true;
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
                reject(row, e);
                return;
            }
            piece.writeByte(i == converters.length - 1 ? '\n' : '\t');
        }
        if (takenSeen < taken.length && taken[takenSeen] == rows + takenSeen) {
            takenSeen++;
            piece.truncate(lineStart);
            reject(row, SqlState.UNIQUE_VIOLATION, "the table or an earlier row has the same primary key");
        } else {
            rows++;
        }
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
}
