package dev.mart.server.load;

import static com.google.common.base.Preconditions.checkState;

import dev.hardwood.internal.reader.ParquetMetadataReader;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.schema.SchemaNode;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.value.TextOutput;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import dev.mart.server.copy.BatchFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Reads a Parquet file whose columns are not nested: either batch by batch, or row by row.
final class ParquetReader implements RowReader {
    /// The library would tell the user which instructions and codecs it chose. A logger keeps its level while it is
    /// held.
    private static final Logger LIBRARY_LOG = Logger.getLogger("dev.hardwood");

    private static final int MAX_BATCH_BYTES = 4 << 20;

    static {
        LIBRARY_LOG.setLevel(Level.WARNING);
    }

    private final ParquetBytes file;
    private final FileMetaData footer;
    private final List<ParquetColumn> columns;
    private final List<Field> fields = new ArrayList<>();
    private final List<TextOutput> spellers;
    private final Row row = new Row();
    private final ByteOutput spelled = new ByteOutput();
    private final List<ParquetPages> pages = new ArrayList<>();
    private final Iterator<RowGroup> groups;
    private final int batchRows;
    private long rowsLeftInGroup;
    /// The columns of `batch` whose cells have been asked for, by their position.
    private final Map<Integer, FlatVector> flattened = new HashMap<>();
    private Batch batch = new Batch(List.of(), 0);
    private long rowsBeforeBatch;
    private int nextRow;

    /// Takes over `bytes`, unless it throws.
    ParquetReader(ParquetBytes bytes) throws IOException {
        file = bytes;
        footer = ParquetMetadataReader.readMetadata(bytes);
        FileSchema schema = FileSchema.fromSchemaElements(footer.schema());
        List<SchemaNode> nodes = schema.getRootNode().children();
        columns = nodes.stream().map(ParquetColumn::of).toList();
        spellers = columns.stream().map(column -> TextOutput.of(column.type())).toList();
        for (int i = 0; i < nodes.size(); i++) {
            fields.add(new Field(i, nodes.get(i).name(), columns.get(i).type()));
            pages.add(new ParquetPages(bytes, schema.getColumn(i), columns.get(i)));
        }
        groups = footer.rowGroups().iterator();
        batchRows = batchRows();
    }

    /// The next rows, with a column of its declared type for each field; null after the last. A batch ends where a
    /// page of any column does.
    @Nullable
    Batch nextBatch() throws IOException {
        rowsBeforeBatch += batch.size();
        nextRow = 0;
        batch = new Batch(List.of(), 0);
        flattened.clear();
        while (rowsLeftInGroup <= 0) {
            if (!groups.hasNext()) {
                checkState(rowsBeforeBatch == footer.numRows(), "it has another number of rows than its footer says");
                return null;
            }
            RowGroup group = groups.next();
            for (int i = 0; i < pages.size(); i++) {
                pages.get(i).start(group.columns().get(i), group.numRows());
            }
            rowsLeftInGroup = group.numRows();
        }
        int rows = batchRows;
        for (ParquetPages column : pages) {
            rows = Math.min(rows, column.rowsInPage());
        }
        List<Vector> vectors = new ArrayList<>();
        for (ParquetPages column : pages) {
            vectors.add(column.read(rows));
        }
        rowsLeftInGroup -= rows;
        batch = new Batch(vectors, rows);
        return batch;
    }

    private int batchRows() {
        long rowBytes = footer.rowGroups().stream()
                .mapToLong(group -> group.totalByteSize() / Math.max(group.numRows(), 1))
                .reduce(1, Math::max);
        return Math.clamp(
                MAX_BATCH_BYTES / rowBytes,
                1,
                Math.max(1, BatchFormat.MAX_FRAME_VALUES / 2 / Math.max(1, columns.size())));
    }

    @Override
    public @Nullable Row next() throws IOException {
        while (nextRow == batch.size()) {
            if (nextBatch() == null) {
                return null;
            }
        }
        return row(nextRow++);
    }

    /// A row of the last batch, which is good until another is asked for.
    Row row(int index) {
        row.clear(rowsBeforeBatch + index + 1);
        for (int cell = 0; cell < columns.size(); cell++) {
            spell(index, cell);
        }
        return row;
    }

    /// As [#row], but with that one cell alone.
    Row cell(int index, int cell) {
        row.clear(rowsBeforeBatch + index + 1);
        spell(index, cell);
        return row;
    }

    private void spell(int index, int cell) {
        FlatVector values =
                flattened.computeIfAbsent(cell, _ -> batch.column(cell).flatten());
        if (!values.isNull(index)) {
            spelled.clear();
            spellers.get(cell).write(values, index, spelled);
            row.setText(cell, spelled.bytes(), spelled.size());
            if (!(values instanceof TextVector)) {
                row.markExact(cell);
            }
        }
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public double fraction() {
        return (double) (rowsBeforeBatch + nextRow) / Math.max(footer.numRows(), 1);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
