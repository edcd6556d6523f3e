package dev.mart.engine.vector;

import dev.mart.common.type.SqlType;
import java.util.List;

/// Collects batches into one. One thread uses it at a time.
public final class BatchBuilder {
    private final List<VectorBuilder> columns;
    private int size;

    public BatchBuilder(List<SqlType> types) {
        this(types, 0);
    }

    public BatchBuilder(List<SqlType> types, int expectedRows) {
        columns = types.stream()
                .map(type -> VectorBuilder.of(type.layout(), expectedRows))
                .toList();
    }

    public void append(Batch batch) {
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).appendAll(batch.column(i));
        }
        size = Math.addExact(size, batch.size());
    }

    /// See [VectorBuilder#appendRows].
    public void append(Batch batch, int[] rows) {
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).appendRows(batch.column(i), rows);
        }
        size = Math.addExact(size, rows.length);
    }

    /// See [VectorBuilder#clear].
    public void clear() {
        columns.forEach(VectorBuilder::clear);
        size = 0;
    }

    public int size() {
        return size;
    }

    public long retainedBytes() {
        long bytes = 0;
        for (VectorBuilder column : columns) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }

    public Batch build() {
        return new Batch(columns.stream().<Vector>map(VectorBuilder::build).toList(), size);
    }
}
