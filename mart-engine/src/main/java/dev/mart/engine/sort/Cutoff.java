package dev.mart.engine.sort;

import com.google.common.collect.Range;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The last row that a sort with a limit still wants, shared by its lanes. Nearly all later input fails against it
/// on the first key alone.
public final class Cutoff {
    private final List<Sort.Key> keys;
    private volatile @Nullable SortKeys last;

    public Cutoff(List<Sort.Key> keys) {
        this.keys = keys;
    }

    /// The values of the first key that may still be wanted, if they are held as exact numbers, and else all.
    public Range<BigDecimal> firstKeyRange() {
        SortKeys bound = last;
        return switch (bound == null ? Value.NULL : bound.column(0).valueAt(0)) {
            case Value.Int64(long number) -> upTo(BigDecimal.valueOf(number));
            case Value.Decimal(BigDecimal number) -> upTo(number);
            default -> Range.all();
        };
    }

    private Range<BigDecimal> upTo(BigDecimal number) {
        return keys.getFirst().descending() ? Range.atLeast(number) : Range.atMost(number);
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
        Word first = new Word(key, 0);
        FlatVector column = first.column(batch);
        if (!KeyWords.areComparable(column, bound) || bound.isNull(0)) {
            return batch;
        }
        int[] rows = Rows.range(0, batch.size());
        long lastWord = first.of(bound)[0];
        long[] words = first.of(column, rows);
        boolean[] nulls = column.nulls();
        int count = 0;
        for (int row = 0; row < words.length; row++) {
            boolean kept = (nulls != null && nulls[row]) ? key.nullsFirst() : words[row] <= lastWord;
            rows[count] = row;
            count += kept ? 1 : 0;
        }
        return batch.select(rows, count);
    }
}
