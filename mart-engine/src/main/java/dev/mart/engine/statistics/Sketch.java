package dev.mart.engine.statistics;

import com.google.common.primitives.SignedBytes;
import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.engine.key.KeyHash;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import java.util.List;

/// The HyperLogLog of one column's values, as [ColumnStatistics] keeps it.
final class Sketch {
    private static final int REGISTER_BITS = Integer.numberOfTrailingZeros(ColumnStatistics.REGISTERS);
    /// Sketches are stored and merged, so this never changes. It differs from the seed that picked the rows' fragment.
    private static final long SEED = 1;
    /// So many hashes stay in the processor's nearest cache.
    private static final int STRIDE = 1 << 10;

    private final byte[] ranks = new byte[ColumnStatistics.REGISTERS];

    private Sketch() {}

    static byte[] ranksOf(FlatVector values) {
        long[] hashes = KeyHash.of(new Batch(List.of(values), values.size()), SEED);
        boolean[] nulls = values.nulls();
        Sketch sketch = new Sketch();
        for (int row = 0; row < hashes.length; row++) {
            if (nulls == null || !nulls[row]) {
                sketch.add(hashes[row]);
            }
        }
        return sketch.ranks;
    }

    /// The same for the integers that lie `distances` above `base`. Most large columns are such, and the compiler
    /// hashes several of them at a time.
    static byte[] ranksOf(long base, int[] distances) {
        Sketch sketch = new Sketch();
        long[] hashes = new long[Math.min(STRIDE, distances.length)];
        for (int from = 0; from < distances.length; from += STRIDE) {
            int count = Math.min(STRIDE, distances.length - from);
            hash(base, distances, from, count, hashes);
            sketch.addAll(hashes, count);
        }
        return sketch.ranks;
    }

    private static void hash(long base, int[] distances, int from, int count, long[] into) {
        for (int i = 0; i < count; i++) {
            into[i] = distances[from + i];
        }
        for (int i = 0; i < count; i++) {
            into[i] = KeyHash.of(base + into[i], SEED);
        }
    }

    /// Soon every register has some rank, and one test passes over the many hashes that have no more than that.
    private void addAll(long[] hashes, int count) {
        long neededZeros = ~(-1L >>> SignedBytes.min(ranks)) >>> REGISTER_BITS;
        for (int i = 0; i < count; i++) {
            if ((hashes[i] & neededZeros) == 0) {
                add(hashes[i]);
            }
        }
    }

    private void add(long hash) {
        int register = (int) (hash >>> (Long.SIZE - REGISTER_BITS));
        int rank = Long.numberOfLeadingZeros(hash << REGISTER_BITS) + 1;
        if (rank > ranks[register]) {
            ranks[register] = (byte) rank;
        }
    }
}
