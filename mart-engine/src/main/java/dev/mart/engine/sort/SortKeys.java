package dev.mart.engine.sort;

import dev.mart.common.plan.Sort;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.ValueOrder;
import java.util.Arrays;
import java.util.List;

/// The key columns of one batch, for comparing its rows with each other or with those of another batch.
public final class SortKeys {
    private final Sort.Key[] keys;
    private final FlatVector[] columns;
    private final int rows;

    public SortKeys(Batch batch, List<Sort.Key> keys) {
        this.keys = keys.toArray(Sort.Key[]::new);
        this.columns = new FlatVector[keys.size()];
        Arrays.setAll(columns, i -> batch.column(keys.get(i).column()).flatten());
        this.rows = batch.size();
    }

    /// Negative if `row` sorts before `otherRow`, zero if their keys are equal.
    public int compare(int row, SortKeys other, int otherRow) {
        return compareFrom(0, row, other, otherRow);
    }

    /// Sets the flag of each row after the first whose keys differ from those of the row before.
    public void markChanges(boolean[] changes) {
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] instanceof LongVector(long[] values, var nulls) && nulls == null) {
                for (int row = 1; row < rows; row++) {
                    changes[row] |= values[row] != values[row - 1];
                }
                continue;
            }
            for (int row = 1; row < rows; row++) {
                changes[row] = changes[row] || compareFrom(i, row, this, row - 1) != 0;
            }
            return;
        }
    }

    int compareFrom(int firstKey, int row, SortKeys other, int otherRow) {
        for (int i = firstKey; i < keys.length; i++) {
            boolean isNull = columns[i].isNull(row);
            if (isNull != other.columns[i].isNull(otherRow)) {
                return isNull == keys[i].nullsFirst() ? -1 : 1;
            }
            int order = isNull ? 0 : ValueOrder.compare(columns[i], row, other.columns[i], otherRow);
            if (order != 0) {
                return keys[i].descending() ? -order : order;
            }
        }
        return 0;
    }

    int rows() {
        return rows;
    }

    int count() {
        return keys.length;
    }

    Sort.Key key(int index) {
        return keys[index];
    }

    FlatVector column(int index) {
        return columns[index];
    }
}
