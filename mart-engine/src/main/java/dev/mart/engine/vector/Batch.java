package dev.mart.engine.vector;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import java.util.ArrayList;
import java.util.List;

/// A run of rows, as one vector per column. It may have rows but no columns, as for `count(*)`.
public record Batch(List<Vector> columns, int size) {
    /// The rows that operators aim to put in a batch: few enough to stay in the processor's cache.
    public static final int TARGET_ROWS = 2048;

    public Batch {
        columns = List.copyOf(columns);
        for (Vector column : columns) {
            checkArgument(column.size() == size, "a column has %s rows, not %s", column.size(), size);
        }
    }

    public static Batch ofNulls(List<SqlType> types, int size) {
        return new Batch(
                types.stream()
                        .<Vector>map(type -> FlatVector.repeat(type.layout(), Value.NULL, size))
                        .toList(),
                size);
    }

    public Vector column(int index) {
        return columns.get(index);
    }

    /// See [Vector#select].
    public Batch select(int[] rows, int count) {
        List<Vector> selected = new ArrayList<>(columns.size());
        for (Vector column : columns) {
            selected.add(column.select(rows, count));
        }
        return new Batch(selected, count);
    }

    /// The `rows`, which are in order and do not repeat.
    public Batch keep(int[] rows) {
        return rows.length == size ? this : select(rows, rows.length);
    }

    public Batch slice(int from, int to) {
        return from == 0 && to == size ? this : select(Rows.range(from, to), to - from);
    }

    /// The same rows with only the columns at `indexes`.
    public Batch project(List<Integer> indexes) {
        return new Batch(indexes.stream().map(columns::get).toList(), size);
    }

    /// The same rows in a form to hold on to: none is left as codes, except in a dictionary.
    public Batch decoded() {
        return new Batch(
                columns.stream()
                        .map(column -> column instanceof DictionaryVector ? column : column.flatten())
                        .toList(),
                size);
    }

    /// The same rows with the columns of `right` added.
    public Batch beside(Batch right) {
        List<Vector> both = new ArrayList<>(columns);
        both.addAll(right.columns);
        return new Batch(both, size);
    }

    public List<Value> row(int row) {
        return columns.stream().map(column -> column.valueAt(row)).toList();
    }

    public long retainedBytes() {
        return columns.stream().mapToLong(Vector::retainedBytes).sum();
    }
}
