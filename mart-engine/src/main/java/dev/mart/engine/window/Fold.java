package dev.mart.engine.window;

import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.VectorBuilder;

/// The states of one aggregate, in numbered slots. A state stands for a sequence of rows.
interface Fold {
    /// Makes the slot stand for no rows.
    void clear(int slot);

    /// Adds a row after those of the slot.
    void add(int slot, FlatVector[] columns, int row);

    /// Adds the rows of `other` after those of `slot`.
    void merge(int slot, int other);

    /// Lets go of the pages that the slot's rows came from, as it will be kept for long.
    default void detach(int slot) {}

    void appendResult(int slot, VectorBuilder results);
}
