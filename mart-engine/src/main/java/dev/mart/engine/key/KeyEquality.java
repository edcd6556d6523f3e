package dev.mart.engine.key;

import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.ValueOrder;

/// Checks rows against the stored keys that their hashes led to.
final class KeyEquality {
    private KeyEquality() {}

    /// Sets `differs[i]` where row `i` of `values` is not equal to row `ids[i]` of `stored`. Skips absent ids.
    static void markDifferent(FlatVector values, FlatVector stored, int[] ids, boolean[] differs) {
        boolean hasNulls = values.nulls() != null || stored.nulls() != null;
        if (stored.nulls() == null && values instanceof LongVector left && stored instanceof LongVector right) {
            boolean[] nulls = left.nulls();
            for (int i = 0; i < ids.length; i++) {
                differs[i] |=
                        ids[i] >= 0 && (left.values()[i] != right.values()[ids[i]] || (nulls != null && nulls[i]));
            }
            return;
        }
        if (!hasNulls && values instanceof TextVector left && stored instanceof TextVector right) {
            for (int i = 0; i < ids.length; i++) {
                differs[i] |= ids[i] >= 0 && !left.isEqual(i, right, ids[i]);
            }
            return;
        }
        for (int i = 0; i < ids.length; i++) {
            if (ids[i] < 0) {
                continue;
            }
            if (hasNulls && (values.isNull(i) || stored.isNull(ids[i]))) {
                differs[i] |= values.isNull(i) != stored.isNull(ids[i]);
            } else {
                differs[i] |= ValueOrder.compare(values, i, stored, ids[i]) != 0;
            }
        }
    }
}
