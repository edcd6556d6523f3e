package dev.mart.server.load;

import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnProjection;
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
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Reads a Parquet file whose columns are not nested: either batch by batch, or row by row.
final class ParquetReader implements RowReader {
    /// The library would tell the user which instructions and codecs it chose. A logger keeps its level while it is
    /// held.
    private static final Logger LIBRARY_LOG = Logger.getLogger("dev.hardwood");

    private static final int MAX_BATCH_BYTES = 4 << 20;
    private static final int READ_BYTES = 1 << 20;

    static {
        LIBRARY_LOG.setLevel(Level.WARNING);
        // Left alone, it holds eight decoded pages of each column, and reads 128 MB of each at a time.
        System.setProperty("hardwood.internal.maxOutstanding", "2");
        System.setProperty("hardwood.internal.maxCoalescedBytes", Integer.toString(READ_BYTES));
        System.setProperty("hardwood.internal.sequentialChunkSize", Integer.toString(READ_BYTES));
    }

    private final ParquetFileReader file;
    private final List<ParquetColumn> columns;
    private final List<Field> fields = new ArrayList<>();
    private final List<TextOutput> spellers;
    private final Row row = new Row();
    private final ByteOutput spelled = new ByteOutput();
    /// Opened for the first batch, as they start to decode ahead.
    private @Nullable ColumnReaders readers;

    private final List<ParquetBatch> stored = new ArrayList<>();
    private Batch batch = new Batch(List.of(), 0);
    private long rowsBeforeBatch;
    private int nextRow;

    /// Takes over `bytes`, unless it throws.
    ParquetReader(ParquetBytes bytes) throws IOException {
        file = ParquetFileReader.open(bytes);
        try {
            List<SchemaNode> nodes = file.getFileSchema().getRootNode().children();
            columns = nodes.stream().map(ParquetColumn::of).toList();
            spellers =
                    columns.stream().map(column -> TextOutput.of(column.type())).toList();
            for (int i = 0; i < nodes.size(); i++) {
                fields.add(new Field(i, nodes.get(i).name(), columns.get(i).type()));
            }
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /// The next rows, with a column of its declared type for each field; null after the last. They are good until
    /// the next call.
    @Nullable
    Batch nextBatch() {
        if (readers == null) {
            readers = file.buildColumnReaders(ColumnProjection.all())
                    .batchSize(batchRows())
                    .build();
            for (int i = 0; i < columns.size(); i++) {
                stored.add(new ParquetBatch(readers.getColumnReader(i)));
            }
        }
        rowsBeforeBatch += batch.size();
        nextRow = 0;
        batch = new Batch(List.of(), 0);
        if (!readers.nextBatch()) {
            if (rowsBeforeBatch != file.getFileMetaData().numRows()) {
                throw new IllegalStateException("it has another number of rows than its footer says");
            }
            return null;
        }
        List<Vector> vectors = new ArrayList<>();
        for (ParquetColumn column : columns) {
            vectors.add(column.decoder().apply(stored.get(vectors.size())));
        }
        batch = new Batch(vectors, readers.getRecordCount());
        return batch;
    }

    private int batchRows() {
        long rowBytes = file.getFileMetaData().rowGroups().stream()
                .mapToLong(group -> group.totalByteSize() / Math.max(group.numRows(), 1))
                .reduce(1, Math::max);
        return Math.clamp(
                MAX_BATCH_BYTES / rowBytes, 1, Math.max(1, BatchFormat.MAX_FRAME_VALUES / 2 / columns.size()));
    }

    @Override
    public @Nullable Row next() {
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
        FlatVector values = batch.column(cell).flatten();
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
        return (double) (rowsBeforeBatch + nextRow)
                / Math.max(file.getFileMetaData().numRows(), 1);
    }

    @Override
    public void close() throws IOException {
        try (file) {
            if (readers != null) {
                readers.close();
            }
        }
    }
}
