package dev.mart.engine.sort;

import dev.mart.common.plan.Sort;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BigDecimalVector;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.TextVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The last row that a sort with a limit still wants, shared by its lanes. Nearly all later input fails against it
/// on the first key alone.
final class Cutoff {
    private final List<Sort.Key> keys;
    private volatile @Nullable SortKeys last;

    Cutoff(List<Sort.Key> keys) {
        this.keys = keys;
    }

    /// Notes that enough rows are known that do not sort after the one row of `row`.
    synchronized void lowerTo(Batch row) {
        SortKeys candidate = new SortKeys(row, keys);
        SortKeys known = last;
        if (known == null || candidate.compare(0, known, 0) < 0) {
            last = candidate;
        }
    }

    Batch rowsBefore(Batch batch) {
        SortKeys bound = last;
        if (bound == null) {
            return batch;
        }
        Batch candidates = keys.isEmpty() ? batch : byFirstKey(batch, bound.column(0));
        SortKeys candidateKeys = new SortKeys(candidates, keys);
        int[] rows = new int[candidates.size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            rows[count] = row;
            count += candidateKeys.compare(row, bound, 0) < 0 ? 1 : 0;
        }
        return count == rows.length ? candidates : candidates.select(rows, count);
    }

    /// Drops the rows whose first word of key is past the bound's.
    private Batch byFirstKey(Batch batch, FlatVector bound) {
        Sort.Key key = keys.getFirst();
        FlatVector column = batch.column(key.column()).flatten();
        boolean sameWords = switch (column) {
            case LongVector _, DoubleVector _, TextVector _, IntervalVector _ -> true;
            case DecimalVector decimals -> bound instanceof DecimalVector other && other.scale() == decimals.scale();
            case BigDecimalVector _ -> false;
        };
        if (!sameWords || bound.isNull(0)) {
            return batch;
        }
        int[] rows = Rows.range(0, batch.size());
        long[] words = new long[rows.length];
        KeyWords.of(bound).load(0, rows, 0, 1, words);
        long inversion = key.descending() ? -1 : 0;
        long lastWord = words[0] ^ inversion;
        KeyWords.of(column).load(0, rows, 0, rows.length, words);
        boolean[] nulls = column.nulls();
        int count = 0;
        for (int row = 0; row < words.length; row++) {
            boolean kept = (nulls != null && nulls[row]) ? key.nullsFirst() : (words[row] ^ inversion) <= lastWord;
            rows[count] = row;
            count += kept ? 1 : 0;
        }
        return batch.select(rows, count);
    }
}
