package dev.mart.engine.vector;

/// Finds out cheaply that a column has few distinct texts, so that costlier work is done once for each of them.
public final class Repeats {
    private static final int SLOT_BITS = 12;
    private static final int MAX_ENTRIES = 1 << 10;
    /// The hash reads only the ends of a text. Values that it cannot tell apart are left to a real hash table.
    private static final int MAX_PROBES = 8;

    private Repeats() {}

    /// The same values: as a [DictionaryVector] if they are many rows of few texts, else as they are.
    public static Vector fold(Vector values) {
        if (!(values instanceof TextVector text) || text.size() < 2 * MAX_ENTRIES) {
            return values;
        }
        // Entry 0 is NULL, and so also marks a free slot.
        int[] rowOfEntry = new int[MAX_ENTRIES];
        rowOfEntry[0] = Vector.NULL_ROW;
        int entries = 1;
        short[] slots = new short[(1 << SLOT_BITS) + MAX_PROBES];
        int[] codes = new int[text.size()];
        for (int row = 0; row < codes.length; row++) {
            if (text.isNull(row)) {
                continue;
            }
            int home =
                    (int) (ShortText.hashOfEnds(text.bytes(), text.starts()[row], text.byteLength(row)) >>> -SLOT_BITS);
            int slot = home;
            while (slots[slot] != 0 && !text.isEqual(row, text, rowOfEntry[slots[slot]])) {
                if (++slot == home + MAX_PROBES) {
                    return values;
                }
            }
            if (slots[slot] == 0) {
                if (entries == MAX_ENTRIES) {
                    return values;
                }
                rowOfEntry[entries] = row;
                slots[slot] = (short) entries++;
            }
            codes[row] = slots[slot];
        }
        return new DictionaryVector(codes, text.select(rowOfEntry, entries));
    }
}
