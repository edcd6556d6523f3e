package dev.mart.engine.join;

import dev.mart.engine.key.KeyTable;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the rows that have a key: through an array for dense integers, else a hash table. Any thread may read it.
final class KeyIndex {
    static final int NO_ROW = -1;
    /// At most what an index takes for a row, apart from a copy of its key.
    static final int BYTES_PER_ROW = 64;

    private static final int SLOTS_PER_ROW = BYTES_PER_ROW / Integer.BYTES - 1;
    private static final int FREE_SLOTS = 1 << 16;
    private static final int MAX_SLOTS = 1 << 29;

    /// Null where the key less `base` is its own slot.
    private final @Nullable KeyTable slotOfKey;
    private final long base;
    /// The first row of each slot, plus one.
    private final int[] heads;
    private int @Nullable [] next;

    private KeyIndex(@Nullable KeyTable slotOfKey, long base, int slots) {
        this.slotOfKey = slotOfKey;
        this.base = base;
        heads = new int[slots];
    }

    /// A row with a NULL in a key column is left out, unless that column is `nullSafe`.
    static KeyIndex of(Batch keys, List<Boolean> nullSafe) {
        if (nullSafe.equals(List.of(false)) && keys.column(0).flatten() instanceof LongVector integers) {
            Bounds bounds = Bounds.of(integers.values(), integers.nulls());
            if (!bounds.isEmpty()
                    && bounds.hasAtMost(Math.min(MAX_SLOTS, FREE_SLOTS + (long) SLOTS_PER_ROW * keys.size()))) {
                return dense(integers, bounds);
            }
        }
        return hashed(keys, nullSafe);
    }

    private static KeyIndex dense(LongVector keys, Bounds bounds) {
        KeyIndex index = new KeyIndex(null, bounds.min(), (int) (bounds.max() - bounds.min()) + 1);
        for (int row = keys.size() - 1; row >= 0; row--) {
            if (!keys.isNull(row)) {
                index.link((int) (keys.values()[row] - bounds.min()), row, keys.size());
            }
        }
        return index;
    }

    private static KeyIndex hashed(Batch keys, List<Boolean> nullSafe) {
        KeyTable table =
                new KeyTable(keys.columns().stream().map(Vector::layout).toList());
        table.expect(keys.size());
        KeyIndex index = new KeyIndex(table, 0, keys.size());
        for (int to = keys.size(); to > 0; to -= Batch.TARGET_ROWS) {
            int from = Math.max(0, to - Batch.TARGET_ROWS);
            Batch chunk = keys.slice(from, to);
            int[] rows = rowsThatCanMatch(chunk, nullSafe);
            int[] slots = table.insert(chunk.keep(rows));
            for (int i = rows.length - 1; i >= 0; i--) {
                index.link(slots[i], from + rows[i], keys.size());
            }
        }
        return index;
    }

    private static int[] rowsThatCanMatch(Batch keys, List<Boolean> nullSafe) {
        boolean[] unmatchable = null;
        for (int i = 0; i < nullSafe.size(); i++) {
            unmatchable = nullSafe.get(i)
                    ? unmatchable
                    : Nulls.union(unmatchable, keys.column(i).flatten().nulls());
        }
        return unmatchable == null ? Rows.range(0, keys.size()) : Rows.where(unmatchable, false);
    }

    private void link(int slot, int row, int rows) {
        if (heads[slot] != 0) {
            if (next == null) {
                next = new int[rows];
                Arrays.fill(next, NO_ROW);
            }
            next[row] = heads[slot] - 1;
        }
        heads[slot] = row + 1;
    }

    /// For each key, the first row that has it, or [#NO_ROW].
    int[] firstRows(Batch keys) {
        if (slotOfKey != null) {
            int[] found = slotOfKey.find(keys);
            for (int i = 0; i < found.length; i++) {
                found[i] = found[i] == KeyTable.ABSENT ? NO_ROW : heads[found[i]] - 1;
            }
            return found;
        }
        LongVector integers = (LongVector) keys.column(0).flatten();
        long[] values = integers.values();
        int[] found = new int[values.length];
        for (int i = 0; i < values.length; i++) {
            long slot = values[i] - base;
            found[i] = Long.compareUnsigned(slot, heads.length) < 0 ? heads[(int) slot] - 1 : NO_ROW;
        }
        boolean[] nulls = integers.nulls();
        for (int i = 0; nulls != null && i < nulls.length; i++) {
            found[i] = nulls[i] ? NO_ROW : found[i];
        }
        return found;
    }

    /// For each row, the next that has its key, or [#NO_ROW]. Null if no two rows have the same key.
    int @Nullable [] nextRows() {
        return next;
    }

    boolean isHashed() {
        return slotOfKey != null;
    }

    long retainedBytes() {
        return (long) Integer.BYTES * (heads.length + (next == null ? 0L : next.length))
                + (slotOfKey == null ? 0 : slotOfKey.retainedBytes());
    }
}
