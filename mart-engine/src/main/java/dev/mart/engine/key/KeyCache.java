package dev.mart.engine.key;

import dev.mart.engine.vector.Batch;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Remembers the answers of a look-up on key rows, in an array over their [KeySpace], so that a string is hashed once
/// and not once a row. One thread uses it at a time.
public final class KeyCache {
    private static final int MAX_SLOTS = 1 << 21;

    /// Clearing this many slots costs far less than one look-up, so each row pays for that many.
    private static final int SLOTS_EARNED_PER_ROW = 16;

    /// Answers are stored plus this, so that an empty slot is 0, a claimed one 1, and [KeyTable#ABSENT] 2.
    private static final int BIAS = 3;

    private final Function<Batch, int[]> lookUp;
    private @Nullable KeySpace space;
    private int[] slots = new int[0];
    private int[] slotOfRow = new int[0];
    private long earnedSlots;

    /// Keys that have had no space are likely to have none next time, so each failure doubles the batches let by.
    private int batchesToSkip;

    private int lastSkip;

    /// `lookUp` gives each row a number of -1 or more, and the same number whenever it is asked again.
    public KeyCache(Function<Batch, int[]> lookUp) {
        this.lookUp = lookUp;
    }

    public int[] lookUp(Batch keys) {
        earnedSlots += (long) SLOTS_EARNED_PER_ROW * keys.size();
        KeySpace fitted = keys.columns().isEmpty() ? null : fit(keys);
        if (fitted == null) {
            return lookUp.apply(keys);
        }
        int[] answers = new int[keys.size()];
        if (slotOfRow.length < answers.length) {
            slotOfRow = new int[answers.length];
        }
        fitted.findSlots(keys, slotOfRow, answers);
        if (!read(answers)) {
            fill(keys, answers);
            read(answers);
        }
        return answers;
    }

    public long retainedBytes() {
        return (long) Integer.BYTES * slots.length;
    }

    /// Returns whether every slot was filled.
    private boolean read(int[] answers) {
        int signs = 0;
        for (int i = 0; i < answers.length; i++) {
            int slot = slots[slotOfRow[i]];
            answers[i] = slot - BIAS;
            signs |= slot - 1;
        }
        return signs >= 0;
    }

    private void fill(Batch keys, int[] missed) {
        int count = 0;
        for (int i = 0; i < missed.length; i++) {
            if (slots[slotOfRow[i]] == 0) {
                slots[slotOfRow[i]] = 1;
                missed[count++] = i;
            }
        }
        int[] found = lookUp.apply(keys.select(missed, count));
        for (int i = 0; i < count; i++) {
            slots[slotOfRow[missed[i]]] = found[i] + BIAS;
        }
    }

    /// A space that covers `keys`, starting afresh if it must change. Null if that is not worth it.
    private @Nullable KeySpace fit(Batch keys) {
        if (batchesToSkip > 0) {
            batchesToSkip--;
            return null;
        }
        if (space != null && space.covers(keys)) {
            lastSkip = 0;
            return space;
        }
        KeySpace wider = KeySpace.around(keys, space).orElse(null);
        if (wider == null || wider.size() > MAX_SLOTS) {
            batchesToSkip = lastSkip;
            lastSkip = Math.min(2 * lastSkip + 1, Byte.MAX_VALUE);
            return null;
        }
        if (wider.size() > earnedSlots) {
            return null;
        }
        earnedSlots -= wider.size();
        slots = new int[wider.size()];
        space = wider;
        return wider;
    }
}
