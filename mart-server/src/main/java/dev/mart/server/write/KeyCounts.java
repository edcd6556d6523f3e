package dev.mart.server.write;

import com.google.common.primitives.Ints;
import dev.mart.common.type.SqlType;
import dev.mart.engine.key.KeyTable;
import dev.mart.engine.vector.Batch;
import java.util.BitSet;
import java.util.List;

/// How many rows have each primary key. It is more than one only in the middle of a statement.
final class KeyCounts {
    private final KeyTable keys;
    private int[] counts = new int[0];
    private long rows;

    /// The keys that have had two rows since [#takeRepeated].
    private final BitSet suspects = new BitSet(0);

    KeyCounts(List<SqlType> types) {
        keys = KeyTable.ofTypes(types);
    }

    /// Counts the rows up to the first whose key is taken, and returns its place, or else -1.
    int addNew(Batch added) {
        int[] ids = insert(added);
        for (int row = 0; row < ids.length; row++) {
            if (counts[ids[row]] > 0) {
                return row;
            }
            counts[ids[row]] = 1;
            rows++;
        }
        return -1;
    }

    void add(Batch added) {
        for (int id : insert(added)) {
            if (++counts[id] > 1) {
                suspects.set(id);
            }
        }
        rows += added.size();
    }

    void remove(Batch removed) {
        for (int id : keys.find(removed)) {
            counts[id]--;
        }
        rows -= removed.size();
    }

    /// The keys that have several rows.
    Batch takeRepeated() {
        int[] repeated = suspects.stream().filter(id -> counts[id] > 1).toArray();
        suspects.clear();
        return repeated.length == 0
                ? keys.keys(0, 0)
                : keys.keys(0, keys.size()).keep(repeated);
    }

    long rows() {
        return rows;
    }

    /// Includes the keys whose rows were deleted.
    int size() {
        return keys.size();
    }

    long retainedBytes() {
        return keys.retainedBytes() + (long) Integer.BYTES * counts.length;
    }

    private int[] insert(Batch added) {
        int[] ids = keys.insert(added);
        counts = Ints.ensureCapacity(counts, keys.size(), keys.size() / 2);
        return ids;
    }
}
