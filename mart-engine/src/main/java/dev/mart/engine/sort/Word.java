package dev.mart.engine.sort;

import dev.mart.common.plan.Sort;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import java.util.List;

/// Word number `depth` of a sort key, in the [KeyWords] of rows from any number of batches.
record Word(Sort.Key key, int depth) {
    FlatVector column(Batch batch) {
        return batch.column(key.column()).flatten();
    }

    /// The word of each of `rows`, inverted if the key descends. That of a NULL means nothing.
    long[] of(FlatVector column, int[] rows) {
        long[] words = new long[rows.length];
        KeyWords.of(column).load(depth, rows, 0, rows.length, words);
        for (int i = 0; key.descending() && i < words.length; i++) {
            words[i] = ~words[i];
        }
        return words;
    }

    long[] of(FlatVector column) {
        return of(column, Rows.range(0, column.size()));
    }

    /// Whether the words of all the batches can be compared with each other.
    boolean isComparableIn(List<Batch> batches) {
        FlatVector first = column(batches.getFirst());
        return batches.stream().allMatch(batch -> KeyWords.areComparable(first, column(batch)));
    }

    /// Whether some rows differ in this word, or in being NULL.
    boolean variesIn(List<Batch> batches) {
        FlatVector first = column(batches.getFirst());
        boolean isNull = first.isNull(0);
        long word = of(first, new int[1])[0];
        for (Batch batch : batches) {
            FlatVector column = column(batch);
            long[] words = of(column);
            for (int row = 0; row < words.length; row++) {
                if (column.isNull(row) != isNull || (!isNull && words[row] != word)) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Whether rows that all agree up to this word have more words in its key.
    boolean continuesIn(List<Batch> batches) {
        FlatVector first = column(batches.getFirst());
        return !first.isNull(0) && KeyWords.of(first).continues(depth, 0);
    }
}
