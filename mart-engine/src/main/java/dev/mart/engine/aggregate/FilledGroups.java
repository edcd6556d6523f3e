package dev.mart.engine.aggregate;

import com.google.common.primitives.Booleans;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Which groups have had a value that is not NULL. Until a NULL turns up that is all of them, and costs nothing a row.
final class FilledGroups {
    /// Which groups had rows before the batch being added, or null if groups are made only as they get rows.
    private final boolean @Nullable [] used;

    private int groups;
    /// With no flags, the groups below this have had a value.
    private int filledGroups;
    private boolean @Nullable [] flags;

    FilledGroups(boolean @Nullable [] used) {
        this.used = used;
    }

    void grow(int count) {
        groups = count;
        if (flags != null && count > flags.length) {
            flags = Arrays.copyOf(flags, Accumulator.grownLength(flags.length, count));
        }
    }

    /// Notes a batch. Without `used`, it must have a row of each group that is new since the last.
    void add(int[] groupOfRow, boolean @Nullable [] nulls) {
        if (flags == null && nulls == null) {
            filledGroups = groupOfRow.length > 0 ? groups : filledGroups;
            return;
        }
        if (flags == null && used != null) {
            flags = used.clone();
        } else if (flags == null) {
            flags = new boolean[groups];
            Arrays.fill(flags, 0, filledGroups, true);
        }
        for (int i = 0; i < groupOfRow.length; i++) {
            // Soon every group has a flag, so this branch is easy to guess, where one on NULL is not.
            if (!flags[groupOfRow[i]]) {
                flags[groupOfRow[i]] = nulls == null || !nulls[i];
            }
        }
    }

    boolean has(int group) {
        return flags == null ? group < filledGroups : flags[group];
    }

    /// NULL flags for the groups from `from` up to `to` that have had no value.
    boolean @Nullable [] nulls(int from, int to) {
        if (flags == null && to <= filledGroups) {
            return null;
        }
        boolean[] nulls = new boolean[to - from];
        for (int i = 0; i < nulls.length; i++) {
            nulls[i] = !has(from + i);
        }
        return Booleans.contains(nulls, true) ? nulls : null;
    }
}
