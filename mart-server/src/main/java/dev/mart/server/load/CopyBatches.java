package dev.mart.server.load;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.spill.BatchCodec;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import dev.mart.server.copy.BatchFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A Parquet file's rows in [BatchFormat]. A batch of a column goes as it is if the table's column holds all of it.
/// Any other is converted cell by cell, as text files are.
final class CopyBatches extends FileRows {
    private final ParquetReader reader;
    private final ByteOutput value = new ByteOutput();
    private final Deque<Batch> unframed = new ArrayDeque<>();
    private final Deque<byte[]> pieces = new ArrayDeque<>();

    CopyBatches(DataFile file, List<TargetColumn> table, LoadOptions options, LoadListener listener) {
        super(file, table, options, listener);
        reader = (ParquetReader) pass.reader();
    }

    /// A word for NULL is looked for in the text of every cell.
    static boolean suits(DataFile file) {
        return file.format() == Format.PARQUET && file.options().nullText() == null;
    }

    @Override
    String copyFormat() {
        return BatchFormat.NAME;
    }

    @Override
    public byte @Nullable [] next() {
        while (pieces.isEmpty()) {
            if (!unframed.isEmpty()) {
                frame(unframed.pop());
                continue;
            }
            Batch batch = pass.explained(reader::nextBatch);
            if (batch == null) {
                end();
                return null;
            }
            Batch good = convert(batch);
            unframed.push(good);
            rows += good.size();
            listener.progress(file, LoadListener.Phase.LOADING, rows, reader.fraction());
        }
        return pieces.remove();
    }

    private Batch convert(Batch batch) {
        SortedMap<Integer, CellConverter.BadValue> bad = new TreeMap<>();
        List<Vector> columns = new ArrayList<>();
        for (CellConverter converter : converters) {
            Vector values = batch.column(converter.field().index());
            columns.add(asItIs(values, converter).orElseGet(() -> spell(converter, batch.size(), bad)));
        }
        Batch converted = new Batch(columns, batch.size());
        bad.forEach((row, reason) -> reject(reader.row(row), reason));
        return bad.isEmpty()
                ? converted
                : converted.keep(IntStream.range(0, batch.size())
                        .filter(row -> !bad.containsKey(row))
                        .toArray());
    }

    /// The values in a form for a frame. Empty unless the column can store them all unchanged.
    private static Optional<Vector> asItIs(Vector values, CellConverter converter) {
        TypeKind from = requireNonNull(converter.field().declared()).kind();
        TargetColumn column = converter.column();
        TypeKind to = column.type().kind();
        boolean alike =
                from == to || (from.isInteger() && to.isInteger()) || (from == TypeKind.TEXT && to == TypeKind.VARCHAR);
        if (!alike || (column.notNull() && Nulls.mayBeIn(values))) {
            return Optional.empty();
        }
        if (BatchFormat.holdsAllCodes(column.type(), values)) {
            return Optional.of(values);
        }
        FlatVector flat = values.flatten();
        return BatchFormat.holds(column.type(), flat) ? Optional.of(flat) : Optional.empty();
    }

    /// Adds to `bad` each row that is not yet there and whose value cannot be loaded.
    private FlatVector spell(CellConverter converter, int size, Map<Integer, CellConverter.BadValue> bad) {
        TextBuilder texts = new TextBuilder(size);
        for (int row = 0; row < size; row++) {
            value.clear();
            boolean present = false;
            try {
                present = converter.write(reader.cell(row, converter.field().index()), value);
            } catch (CellConverter.BadValue e) {
                bad.putIfAbsent(row, e);
            }
            if (present) {
                texts.appendBytes(value.bytes(), 0, value.size());
            } else {
                texts.appendNull();
            }
        }
        return texts.build();
    }

    /// The server refuses a single row that is too long for a frame.
    private void frame(Batch batch) {
        boolean divisible = batch.size() > 1;
        byte[] bytes = divisible && textBytes(batch) > BatchFormat.MAX_FRAME_BYTES ? null : BatchCodec.encode(batch);
        if (bytes == null || (divisible && bytes.length > BatchFormat.MAX_FRAME_BYTES)) {
            unframed.push(batch.slice(batch.size() / 2, batch.size()));
            unframed.push(batch.slice(0, batch.size() / 2));
        } else {
            pieces.add(Ints.toByteArray(bytes.length));
            pieces.add(bytes);
        }
    }

    /// Rows that share a long text in the file each get their own copy in a frame.
    private static long textBytes(Batch batch) {
        return batch.columns().stream()
                .mapToLong(column -> column instanceof TextVector texts ? texts.totalBytes() : 0)
                .sum();
    }
}
