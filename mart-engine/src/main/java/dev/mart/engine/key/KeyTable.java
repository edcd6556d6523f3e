package dev.mart.engine.key;

import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/// Numbers distinct rows from 0. One thread may insert, or many may find.
///
/// A batch is looked up by hash alone and then checked column by column, so that every loop is tight. The rare row
/// whose hash belongs to another key tries again with the next hash of its own sequence.
public final class KeyTable {
    public static final int ABSENT = -1;

    /// Random, so that no data can be made to collide and no earlier partitioning shows in the slots.
    private final long seed;

    private final HashSlots slots = new HashSlots();
    private final List<VectorBuilder> stored;

    public KeyTable(List<Layout> layouts) {
        this(layouts, ThreadLocalRandom.current().nextLong());
    }

    KeyTable(List<Layout> layouts, long seed) {
        this.seed = seed;
        stored = layouts.stream().map(layout -> VectorBuilder.of(layout, 0)).toList();
    }

    public static KeyTable ofTypes(List<SqlType> types) {
        return new KeyTable(types.stream().map(SqlType::layout).toList());
    }

    /// The id of each row, where a row not seen before takes the next one.
    public int[] insert(Batch keys) {
        Batch flat = flatten(keys);
        return resolve(flat, KeyHash.of(flat, seed), true);
    }

    /// The id of each row, or [#ABSENT].
    public int[] find(Batch keys) {
        Batch flat = flatten(keys);
        return resolve(flat, KeyHash.of(flat, seed), false);
    }

    /// Saves growing step by step to `keys` keys.
    public void expect(int keys) {
        slots.makeRoom(keys);
    }

    public int size() {
        return slots.size();
    }

    /// The keys with ids from `from` up to `to`.
    public Batch keys(int from, int to) {
        int[] ids = Rows.range(from, to);
        return new Batch(
                stored.stream()
                        .<Vector>map(column -> column.view().select(ids, ids.length))
                        .toList(),
                ids.length);
    }

    public long retainedBytes() {
        long bytes = slots.retainedBytes();
        for (VectorBuilder column : stored) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }

    private int[] resolve(Batch keys, long[] hashes, boolean inserting) {
        int[] ids = inserting ? store(keys, hashes) : slots.find(hashes);
        if (hashIsExact(keys)) {
            return ids;
        }
        boolean[] differs = new boolean[ids.length];
        for (int i = 0; i < stored.size(); i++) {
            KeyEquality.markDifferent((FlatVector) keys.column(i), stored.get(i).view(), ids, differs);
        }
        int[] collided = Rows.where(differs, true);
        if (collided.length > 0) {
            long[] nextHashes = Arrays.stream(collided)
                    .mapToLong(row -> KeyHash.mix(hashes[row], seed))
                    .toArray();
            int[] found = resolve(keys.select(collided, collided.length), nextHashes, inserting);
            for (int i = 0; i < collided.length; i++) {
                ids[collided[i]] = found[i];
            }
        }
        return ids;
    }

    private int[] store(Batch keys, long[] hashes) {
        int[] ids = new int[hashes.length];
        int[] added = new int[hashes.length];
        int count = slots.insert(hashes, ids, added);
        for (int i = 0; count > 0 && i < stored.size(); i++) {
            stored.get(i)
                    .appendAll(
                            count == ids.length
                                    ? keys.column(i)
                                    : keys.column(i).select(added, count));
        }
        return ids;
    }

    private boolean hashIsExact(Batch keys) {
        return stored.size() == 1
                && keys.column(0) instanceof LongVector longs
                && longs.nulls() == null
                && stored.getFirst().view().nulls() == null;
    }

    private static Batch flatten(Batch keys) {
        List<Vector> columns = new ArrayList<>(keys.columns());
        columns.replaceAll(Vector::flatten);
        return new Batch(columns, keys.size());
    }
}
