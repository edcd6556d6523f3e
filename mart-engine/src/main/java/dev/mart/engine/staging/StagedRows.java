package dev.mart.engine.staging;

import com.google.common.collect.Iterators;
import dev.mart.common.plan.Sort;
import dev.mart.engine.sort.Sorting;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/// The rows that are to make one segment. It shares no memory with their sources. One thread uses it at a time.
public final class StagedRows {
    private static final long MAX_UNFOLDED_BYTES = 1 << 20;

    private final List<StagedColumn> columns;
    private int size;

    StagedRows(List<StagedColumn> columns) {
        this.columns = columns;
    }

    /// Appends the `rows` of a batch that the same [Staging] has prepared.
    public void append(Batch prepared, int[] rows) {
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).append(prepared.column(i), rows);
        }
        size += rows.length;
    }

    /// Whether the batch would make many texts that wait as codes take their full size. It does so in every fragment
    /// at once, before any memory is reserved, so these rows had better be stored first.
    public boolean wouldSwellBy(Batch prepared) {
        long bytes = 0;
        for (int i = 0; i < columns.size(); i++) {
            bytes += columns.get(i).bytesUnfoldedBy(prepared.column(i));
        }
        return bytes > MAX_UNFOLDED_BYTES;
    }

    public int size() {
        return size;
    }

    public long retainedBytes() {
        long bytes = 0;
        for (int i = 0; i < columns.size(); i++) {
            bytes += columns.get(i).retainedBytes();
        }
        return bytes;
    }

    /// Each column in turn, with its rows sorted by `keys`. A vector is good until the next is asked for, so all work
    /// on it finds it in the processor's cache.
    public Iterator<Vector> columns(List<Sort.Key> keys) {
        int[] scratch = new int[size];
        Iterator<Vector> unsorted = Iterators.transform(columns.iterator(), column -> column.read(scratch));
        if (keys.isEmpty()) {
            return unsorted;
        }
        int[] order = order(keys);
        return Iterators.transform(unsorted, column -> column.select(order, size));
    }

    private int[] order(List<Sort.Key> keys) {
        List<Vector> values = new ArrayList<>();
        List<Sort.Key> renumbered = new ArrayList<>();
        for (Sort.Key key : keys) {
            renumbered.add(new Sort.Key(values.size(), key.descending(), key.nullsFirst()));
            values.add(columns.get(key.column()).read(new int[size]));
        }
        return Sorting.order(new Batch(values, size), renumbered);
    }

    void clear() {
        columns.forEach(StagedColumn::clear);
        size = 0;
    }
}
