package dev.mart.server.copy;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.engine.spill.BatchCodec;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.value.TextInput;
import dev.mart.engine.value.Utf8;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Decodes the frames of [BatchFormat]. Any client may send them, so no value is taken on trust. A row counts as a
/// line.
final class FrameParser implements ChunkReader {
    private final Framer framer;
    private final List<ColumnDefinition> columns;
    private final ZoneId zone;
    private final ByteOutput buffer = new ByteOutput();

    FrameParser(Framer framer, List<ColumnDefinition> columns, ZoneId zone) {
        this.framer = framer;
        this.columns = columns;
        this.zone = zone;
    }

    @Override
    public @Nullable Parsed next() {
        long number = framer.next(buffer);
        if (number < 0) {
            return null;
        }
        Batch sent = BatchCodec.decodeUntrusted(
                        ByteBuffer.wrap(buffer.bytes(), 0, buffer.size()), BatchFormat.MAX_FRAME_VALUES)
                .filter(batch -> batch.columns().size() == columns.size())
                .orElseThrow(() -> SqlError.of(
                        SqlState.BAD_COPY_FILE_FORMAT, "COPY data is not a batch of %d columns", columns.size()));
        List<Vector> values = new ArrayList<>(sent.columns());
        for (int i = 0; i < values.size(); i++) {
            ColumnDefinition column = columns.get(i);
            if (BatchFormat.holdsAllCodes(column.type(), values.get(i))) {
                continue;
            }
            FlatVector given = values.get(i).flatten();
            values.set(i, given);
            if (!BatchFormat.holds(column.type(), given)) {
                VectorBuilder read = VectorBuilder.of(column.type().layout(), given.size());
                try {
                    parse(given, column.type(), read);
                } catch (SqlError e) {
                    return Parsed.failed(number, read.size() + 1, e, ", column " + column.name());
                }
                values.set(i, read.build());
            }
        }
        return new Parsed(number, new Batch(values, sent.size()), sent.size(), false, null);
    }

    private void parse(FlatVector given, SqlType type, VectorBuilder into) {
        if (!(given instanceof TextVector text)) {
            throw SqlError.of(
                    SqlState.INVALID_BINARY_REPRESENTATION, "the batch has values that are not of type %s", type);
        }
        TextInput input = TextInput.of(type, zone);
        for (int row = 0; row < text.size(); row++) {
            if (text.isNull(row)) {
                into.appendNull();
            } else {
                Utf8.validate(text.bytes(), text.starts()[row], text.ends()[row]);
                input.read(text.bytes(), text.starts()[row], text.ends()[row], into);
            }
        }
    }

    @Override
    public int lineOf(int row) {
        return row + 1;
    }

    @Override
    public long retainedBytes() {
        return buffer.bytes().length;
    }
}
