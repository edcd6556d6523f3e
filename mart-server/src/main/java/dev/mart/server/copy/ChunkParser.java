package dev.mart.server.copy;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.value.TextInput;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Parses chunks straight into vectors, one for each field. Each lane has its own.
final class ChunkParser implements ChunkReader {
    private final Chunker chunker;
    private final CopyFormat format;
    private final TableRows table;
    private final List<ColumnDefinition> columns;
    private final TextInput[] inputs;
    private final Fields fields;

    private final ByteOutput buffer = new ByteOutput();
    private Chunker.@Nullable Chunk current;
    /// The field that is being converted, or -1.
    private int converting;

    ChunkParser(Chunker chunker, CopyFormat format, TableRows table, ZoneId zone) {
        this.chunker = chunker;
        this.format = format;
        this.table = table;
        columns = table.givenColumns();
        inputs = columns.stream()
                .map(column -> TextInput.of(column.type(), zone))
                .toArray(TextInput[]::new);
        fields = new Fields(format, inputs.length);
    }

    @Override
    public @Nullable Parsed next() {
        current = chunker.next(buffer);
        return current == null ? null : parse(current);
    }

    @Override
    public long retainedBytes() {
        return buffer.bytes().length;
    }

    private Parsed parse(Chunker.Chunk chunk) {

        // Builders of exactly the right size hand over their arrays without a copy.
        int expectedRows = Math.min(
                Words.count(chunk.bytes(), 0, chunk.size(), chunk.newline().lastByte()),
                chunk.size() / Math.max(inputs.length, 1));
        VectorBuilder[] builders = columns.stream()
                .map(column -> VectorBuilder.of(column.type().layout(), expectedRows))
                .toArray(VectorBuilder[]::new);
        LineReader lines = new LineReader(format, fields, chunk);
        converting = -1;
        try {
            if (hasHeader(chunk)) {
                readHeader(lines);
            }
            int rows = 0;
            while (lines.advance()) {
                rows++;
                if (!readRow(lines.split(), builders)) {
                    table.checkNotNull(build(builders, rows).slice(rows - 1, rows));
                }
            }
            return new Parsed(chunk.number(), build(builders, rows), lines.lineNumber(), lines.sawEndMarker(), null);
        } catch (SqlError e) {
            String place = converting < 0
                    ? lines.quoteLine()
                    : ", column " + columns.get(converting).name()
                            + LineReader.quote(fields.bytes(), fields.start(converting), fields.end(converting));
            return Parsed.failed(chunk.number(), Math.max(lines.lineNumber(), 1), e, place);
        }
    }

    @Override
    public int lineOf(int row) {
        Chunker.Chunk chunk = requireNonNull(current);
        LineReader lines = new LineReader(format, fields, chunk);
        for (int passed = hasHeader(chunk) ? -1 : 0; passed <= row; passed++) {
            checkState(lines.advance(), "the chunk has no row %s", row);
        }
        return lines.lineNumber();
    }

    private boolean hasHeader(Chunker.Chunk chunk) {
        return chunk.number() == 0 && format.header() != CopyFormat.Header.NONE;
    }

    /// Returns false if the row leaves a NOT NULL column without a value.
    private boolean readRow(Fields line, VectorBuilder[] builders) {
        int count = line.count();
        if (count > inputs.length) {
            throw badFormat("extra data after last expected column");
        }
        boolean complete = !table.omitsRequiredColumn();
        byte[] bytes = line.bytes();
        for (int i = 0; i < count; i++) {
            if (line.isNull(i)) {
                builders[i].appendNull();
                complete &= !columns.get(i).notNull();
            } else {
                converting = i;
                inputs[i].read(bytes, line.start(i), line.end(i), builders[i]);
            }
        }
        converting = -1;
        if (count < inputs.length) {
            throw badFormat("missing data for column \"" + columns.get(count).name() + "\"");
        }
        return complete;
    }

    private void readHeader(LineReader lines) {
        // Where there is no line, the empty one stands in for the header.
        var _ = lines.advance();
        if (format.header() != CopyFormat.Header.MATCH) {
            return;
        }
        lines.split();
        if (fields.count() != inputs.length) {
            throw badFormat(
                    "wrong number of fields in header line: got " + fields.count() + ", expected " + inputs.length);
        }
        for (int i = 0; i < inputs.length; i++) {
            String name = new String(fields.bytes(), fields.start(i), fields.end(i) - fields.start(i), UTF_8);
            if (fields.isNull(i) || !name.equals(columns.get(i).name())) {
                String got = fields.isNull(i)
                        ? "null value (\"" + new String(format.nullText(), UTF_8) + "\")"
                        : '"' + name + '"';
                throw badFormat("column name mismatch in header line field " + (i + 1) + ": got " + got
                        + ", expected \"" + columns.get(i).name() + '"');
            }
        }
    }

    private static Batch build(VectorBuilder[] builders, int rows) {
        return new Batch(
                Arrays.stream(builders).<Vector>map(VectorBuilder::build).toList(), rows);
    }

    private static SqlError badFormat(String message) {
        return SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "%s", message);
    }
}
