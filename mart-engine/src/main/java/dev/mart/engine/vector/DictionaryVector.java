package dev.mart.engine.vector;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;

/// Rows as positions in a shared `dictionary`, so that work can be done once per entry. A code may be
/// [Vector#NULL_ROW]. Entries may repeat, be NULL, or be used by no row.
public record DictionaryVector(int[] codes, FlatVector dictionary) implements Vector {
    @Override
    public int size() {
        return codes.length;
    }

    @Override
    public Layout layout() {
        return dictionary.layout();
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
