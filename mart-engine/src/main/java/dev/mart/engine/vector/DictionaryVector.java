package dev.mart.engine.vector;

import dev.mart.common.type.Value;

/// Rows as positions in a shared `dictionary`, so that work can be done once per entry. A code may be
/// [Vector#NULL_ROW]. Entries may repeat, be NULL, or be used by no row.
public record DictionaryVector(int[] codes, FlatVector dictionary) implements CodedVector {
    /// A row that shares a text takes its whole length once it is decoded, so only short ones may go uncounted.
    public static final int MAX_SHARED_TEXT_BYTES = 128;

    /// Whether the dictionary is of texts that are short, and no more than the rows.
    public boolean sharesShortTexts() {
        return dictionary instanceof TextVector texts
                && texts.size() <= size()
                && texts.longestBytes() <= MAX_SHARED_TEXT_BYTES;
    }

    @Override
    public int size() {
        return codes.length;
    }

    @Override
    public Coding coding() {
        return new Coding.Entries(dictionary);
    }

    @Override
    public void readCodes(int[] into) {
        System.arraycopy(codes, 0, into, 0, codes.length);
    }

    @Override
    public DictionaryVector withEntries(FlatVector entries) {
        int nullEntry = dictionary.size();
        if (entries.isNull(nullEntry)) {
            return new DictionaryVector(codes, entries);
        }
        int[] replaced = new int[codes.length];
        for (int i = 0; i < codes.length; i++) {
            replaced[i] = codes[i] < 0 ? nullEntry : codes[i];
        }
        return new DictionaryVector(replaced, entries);
    }

    @Override
    public boolean isNull(int row) {
        return codes[row] < 0 || dictionary.isNull(codes[row]);
    }

    @Override
    public Value valueAt(int row) {
        return codes[row] < 0 ? Value.NULL : dictionary.valueAt(codes[row]);
    }

    @Override
    public DictionaryVector select(int[] rows, int count) {
        return new DictionaryVector(Rows.gather(codes, rows, count, NULL_ROW), dictionary);
    }

    @Override
    public FlatVector flatten() {
        return dictionary.select(codes, codes.length);
    }

    @Override
    public long retainedBytes() {
        return 4L * codes.length + dictionary.retainedBytes();
    }
}
