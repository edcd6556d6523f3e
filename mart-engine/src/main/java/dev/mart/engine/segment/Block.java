package dev.mart.engine.segment;

import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.util.Optional;

/// One column of a segment, in a form that can be filtered without being decoded and read at any row.
public sealed interface Block permits CodedBlock, PlainBlock {
    /// The values in the smallest form that suits them.
    static Block of(FlatVector values) {
        Optional<? extends Block> encoded =
                values instanceof TextVector text ? DictionaryBlock.of(text) : RangeBlock.of(values);
        return encoded.isPresent() ? encoded.get() : new PlainBlock(values);
    }

    /// The values of the rows from `from` up to `to`.
    Vector slice(int from, int to);

    /// See [Vector#select].
    Vector select(int[] rows, int count);

    /// The same values in the form that is quickest to read again and again.
    default Block unpacked() {
        return this;
    }

    Zone zone();

    long retainedBytes();
}
