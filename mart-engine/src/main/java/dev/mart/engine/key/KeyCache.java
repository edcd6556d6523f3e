package dev.mart.engine.key;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Remembers the answers of a look-up on key rows, in an array. Dictionary codes and small integers are folded into
/// one index, so that a string is hashed once and not once a row. One thread uses it at a time.
public final class KeyCache {
    private static final int MAX_SLOTS = 1 << 21;
    /// Clearing this many slots costs far less than one look-up, so each row pays for that many.
    private static final int SLOTS_EARNED_PER_ROW = 16;
    /// Answers are stored plus this, so that an empty slot is 0, a claimed one 1, and [KeyTable#ABSENT] 2.
    private static final int BIAS = 3;

    /// The codes from 1 to `size - 1` stand for entries of `dictionary`, or without one for integers from `base`.
    /// The code 0 is NULL.
    private record Axis(@Nullable FlatVector dictionary, long base, int size) {}

    private final Function<Batch, int[]> lookUp;
    private List<Axis> axes = List.of();
    private int[] slots = new int[0];
    private long earnedSlots;
    private boolean hopeless;

    /// `lookUp` gives each row a number of -1 or more, and the same number whenever it is asked again.
    public KeyCache(Function<Batch, int[]> lookUp) {
        this.lookUp = lookUp;
    }

    public int[] lookUp(Batch keys) {
        earnedSlots += (long) SLOTS_EARNED_PER_ROW * keys.size();
        if (hopeless || !fit(keys)) {
            return lookUp.apply(keys);
        }
        int[] indexes = new int[keys.size()];
        for (int i = 0; i < axes.size(); i++) {
            fold(keys.column(i), axes.get(i), indexes);
        }
        int[] answers = new int[indexes.length];
        if (!read(indexes, answers)) {
            fill(keys, indexes, answers);
            read(indexes, answers);
        }
        return answers;
    }

    public long retainedBytes() {
        return (long) Integer.BYTES * slots.length;
    }

    /// Returns whether every slot was filled.
    private boolean read(int[] indexes, int[] answers) {
        int signs = 0;
        for (int i = 0; i < indexes.length; i++) {
            int slot = slots[indexes[i]];
            answers[i] = slot - BIAS;
            signs |= slot - 1;
        }
        return signs >= 0;
    }

    private void fill(Batch keys, int[] indexes, int[] missed) {
        int count = 0;
        for (int i = 0; i < indexes.length; i++) {
            if (slots[indexes[i]] == 0) {
                slots[indexes[i]] = 1;
                missed[count++] = i;
            }
        }
        int[] found = lookUp.apply(keys.select(missed, count));
        for (int i = 0; i < count; i++) {
            slots[indexes[missed[i]]] = found[i] + BIAS;
        }
    }

    private static void fold(Vector column, Axis axis, int[] indexes) {
        int size = axis.size();
        if (column instanceof DictionaryVector(int[] codes, FlatVector _)) {
            for (int i = 0; i < indexes.length; i++) {
                indexes[i] = indexes[i] * size + codes[i] + 1;
            }
            return;
        }
        long[] values = ((LongVector) column).values();
        boolean[] nulls = ((LongVector) column).nulls();
        int offset = 1 - (int) axis.base();
        if (nulls == null) {
            for (int i = 0; i < indexes.length; i++) {
                indexes[i] = indexes[i] * size + (int) values[i] + offset;
            }
        } else {
            for (int i = 0; i < indexes.length; i++) {
                indexes[i] = indexes[i] * size + (nulls[i] ? 0 : (int) values[i] + offset);
            }
        }
    }

    /// Makes the axes cover `keys`, starting afresh if they must change. Returns false if that is not worth it.
    @SuppressWarnings("ReferenceEquality")
    private boolean fit(Batch keys) {
        List<Axis> wanted = new ArrayList<>();
        boolean changed = slots.length == 0;
        long slotCount = 1;
        for (Vector column : keys.columns()) {
            Axis old = axes.isEmpty() ? null : axes.get(wanted.size());
            Axis axis = switch (column) {
                case DictionaryVector(int[] _, FlatVector entries) ->
                    old != null && old.dictionary() == entries ? old : new Axis(entries, 0, entries.size() + 1);
                case LongVector integers -> covering(integers, old != null && old.dictionary() == null ? old : null);
                case FlatVector _ -> null;
            };
            if (axis == null || slotCount * axis.size() > MAX_SLOTS) {
                hopeless = column instanceof LongVector;
                return false;
            }
            slotCount *= axis.size();
            changed |= axis != old;
            wanted.add(axis);
        }
        if (changed) {
            if (slotCount > earnedSlots) {
                return false;
            }
            earnedSlots -= slotCount;
            axes = wanted;
            slots = new int[(int) slotCount];
        }
        return true;
    }

    /// `old` if it covers the integers, else a wider axis, or null if they are too far apart.
    private static @Nullable Axis covering(LongVector integers, @Nullable Axis old) {
        Bounds bounds = Bounds.of(integers.values(), integers.nulls());
        if (bounds.isEmpty()) {
            return old == null ? new Axis(null, 0, 2) : old;
        }
        if (old != null) {
            Bounds covered = new Bounds(old.base(), old.base() + old.size() - 2);
            if (covered.contains(bounds)) {
                return old;
            }
            bounds = bounds.span(covered);
        }
        return bounds.hasAtMost(MAX_SLOTS)
                ? new Axis(null, bounds.min(), (int) (bounds.max() - bounds.min()) + 2)
                : null;
    }
}
