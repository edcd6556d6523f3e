package dev.mart.engine.sort;

import dev.mart.common.plan.Sort;
import dev.mart.engine.vector.Batch;
import java.util.List;

/// Sorts one batch in memory. Rows with equal keys keep their order.
public final class Sorting {
    /// The working memory for each row, beyond the batch and its sorted copy.
    public static final int SCRATCH_BYTES_PER_ROW = 24;

    private Sorting() {}

    public static Batch sort(Batch batch, List<Sort.Key> keys) {
        return keys.isEmpty() ? batch : batch.select(order(batch, keys), batch.size());
    }

    /// The batch's row numbers, in sorted order.
    public static int[] order(Batch batch, List<Sort.Key> keys) {
        return new KeySorter(new SortKeys(batch, keys)).sort();
    }
}
