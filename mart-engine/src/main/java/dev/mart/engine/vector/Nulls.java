package dev.mart.engine.vector;

import org.jspecify.annotations.Nullable;

/// Loops over NULL flags, where `null` stands for "no row is NULL".
public final class Nulls {
    private Nulls() {}

    /// 1 for true, for loops that must not branch on a flag.
    public static int bit(boolean flag) {
        return flag ? 1 : 0;
    }

    /// The rows that are NULL on either side.
    public static boolean @Nullable [] union(boolean @Nullable [] left, boolean @Nullable [] right) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        boolean[] either = new boolean[left.length];
        for (int i = 0; i < either.length; i++) {
            either[i] = left[i] || right[i];
        }
        return either;
    }

    /// The flags of the first `count` of `rows`.
    public static boolean @Nullable [] select(boolean @Nullable [] nulls, int[] rows, int count) {
        if (nulls == null && !hasNullRow(rows, count)) {
            return null;
        }
        boolean[] selected = new boolean[count];

        for (int i = 0; i < count; i++) {
            selected[i] = rows[i] < 0;
        }
        for (int i = 0; nulls != null && nulls.length > 0 && i < count; i++) {
            selected[i] |= nulls[Math.max(rows[i], 0)];
        }
        return selected;
    }

    /// False if it is quick to tell that no row is NULL.
    public static boolean mayBeIn(Vector values) {
        return switch (values) {
            case FlatVector flat -> flat.nulls() != null;
            case RangeVector range -> range.coding().hasNulls();
            case DictionaryVector(int[] codes, FlatVector entries) ->
                entries.nulls() != null || hasNullRow(codes, codes.length);
            case CodedVector _ -> true;
        };
    }

    public static long retainedBytes(boolean @Nullable [] nulls) {
        return nulls == null ? 0 : nulls.length;
    }

    /// Whether any of the first `count` of `rows` is [Vector#NULL_ROW].
    public static boolean hasNullRow(int[] rows, int count) {
        int signs = 0;
        for (int i = 0; i < count; i++) {
            signs |= rows[i];
        }
        return signs < 0;
    }
}
