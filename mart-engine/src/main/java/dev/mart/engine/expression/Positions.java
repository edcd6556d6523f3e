package dev.mart.engine.expression;

import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Loops over ascending lists of positions. Each always stores and advances only on a match, because on unsorted data
/// the processor would often guess an `if` wrong.
final class Positions {
    private Positions() {}

    /// Where booleans are `outcome`, and not NULL.
    static int[] of(Vector booleans, boolean outcome) {
        LongVector flat = (LongVector) booleans.flatten();
        long[] values = flat.values();
        int flip = outcome ? 0 : 1;
        int[] positions = new int[values.length];
        int count = 0;
        for (int i = 0; i < values.length; i++) {
            positions[count] = i;
            count += ((int) values[i] & 1) ^ flip;
        }
        return withoutNulls(positions, count, flat.nulls());
    }

    /// Those of the first `count` positions that are not NULL. It may overwrite the array.
    static int[] withoutNulls(int[] positions, int count, boolean @Nullable [] nulls) {
        int kept = nulls == null ? count : 0;
        for (int i = 0; nulls != null && i < count; i++) {
            int position = positions[i];
            positions[kept] = position;
            kept += nulls[position] ? 0 : 1;
        }
        return kept == positions.length ? positions : Arrays.copyOf(positions, kept);
    }

    static int[] pick(int[] positions, int[] indexes) {
        return indexes.length == positions.length ? positions : Rows.gather(positions, indexes, indexes.length, 0);
    }

    /// The positions below `size` that are not listed.
    static int[] complement(int[] positions, int size) {
        boolean[] listed = new boolean[size];
        for (int position : positions) {
            listed[position] = true;
        }
        return Rows.where(listed, false);
    }

    /// Booleans that are true at the positions.
    static LongVector toBooleans(int[] positions, int size, boolean @Nullable [] nulls) {
        long[] values = new long[size];
        for (int position : positions) {
            values[position] = 1;
        }
        return new LongVector(values, nulls);
    }

    static boolean[] nullFlags(Vector values) {
        boolean[] nulls = values instanceof DictionaryVector(int[] codes, FlatVector entries)
                ? Nulls.select(entries.nulls(), codes, codes.length)
                : values.flatten().nulls();
        return nulls == null ? new boolean[values.size()] : nulls;
    }
}
