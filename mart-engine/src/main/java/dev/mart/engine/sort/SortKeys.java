package dev.mart.engine.sort;

import dev.mart.common.plan.Sort;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextVector;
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

    /// Compares two values that are not NULL, in ascending order.
    public static int compareValues(FlatVector left, int leftRow, FlatVector right, int rightRow) {
        return switch (left) {
            case LongVector longs -> Long.compare(longs.values()[leftRow], ((LongVector) right).values()[rightRow]);
            case TextVector text -> text.compare(leftRow, (TextVector) right, rightRow);
            case DoubleVector doubles ->
                DoubleVector.compare(doubles.values()[leftRow], ((DoubleVector) right).values()[rightRow]);
            case DecimalVector compact
            when right instanceof DecimalVector other && other.scale() == compact.scale() ->
                Long.compare(compact.unscaled()[leftRow], other.unscaled()[rightRow]);
            case DecimalVector _, BigDecimalVector _ ->
                BigDecimalVector.decimalAt(left, leftRow).compareTo(BigDecimalVector.decimalAt(right, rightRow));
            case IntervalVector intervals -> intervals.compare(leftRow, (IntervalVector) right, rightRow);
        };
    }

    int compareFrom(int firstKey, int row, SortKeys other, int otherRow) {
        for (int i = firstKey; i < keys.length; i++) {
            boolean isNull = columns[i].isNull(row);
            if (isNull != other.columns[i].isNull(otherRow)) {
                return isNull == keys[i].nullsFirst() ? -1 : 1;
            }
            int order = isNull ? 0 : compareValues(columns[i], row, other.columns[i], otherRow);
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
