package dev.mart.engine.segment;

import dev.mart.common.type.Layout;
import dev.mart.engine.key.KeyTable;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.util.List;
import java.util.Optional;

/// Text that repeats, as places in a list of its distinct values. NULL is an entry like any other.
public record DictionaryBlock(Codes codes, FlatVector entries) implements Block {
    /// Empty if over half the values are distinct, or nearly all of the first eighth are.
    static Optional<DictionaryBlock> of(TextVector text) {
        int size = text.size();
        KeyTable distinct = new KeyTable(List.of(Layout.TEXT));
        long[] ids = new long[size];
        for (int from = 0; from < size; from += Batch.TARGET_ROWS) {
            int to = Math.min(size, from + Batch.TARGET_ROWS);
            int[] found = distinct.insert(new Batch(List.of(text), size).slice(from, to));
            for (int i = 0; i < found.length; i++) {
                ids[from + i] = found[i];
            }
            if (distinct.size() > size / 2 || (to > size / 8 && distinct.size() > to - to / 32)) {
                return Optional.empty();
            }
        }
        FlatVector entries = distinct.keys(0, distinct.size()).column(0).flatten();
        return Optional.of(new DictionaryBlock(Codes.of(ids, 0, entries.size() - 1), entries));
    }

    @Override
    public Vector slice(int from, int to) {
        int[] sliced = new int[to - from];
        codes.copy(from, sliced.length, sliced);
        return new DictionaryVector(sliced, entries);
    }

    @Override
    public Vector select(int[] rows, int count) {
        int[] selected = new int[count];
        codes.gather(rows, count, selected);
        return new DictionaryVector(selected, entries);
    }

    @Override
    public Zone zone() {
        return Zone.of(entries);
    }

    @Override
    public long retainedBytes() {
        return codes.retainedBytes() + entries.retainedBytes();
    }
}
