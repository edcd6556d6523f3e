package dev.mart.engine.aggregate;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.CodedVector;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/// The state of one aggregate for every group of a table. One thread uses it at a time.
interface Accumulator {
    /// Makes room for the groups numbered below `groups`. It comes before any use of them.
    void grow(int groups);

    /// Adds each row of the aggregate's input to the group that `groups` gives for it.
    void add(int[] groups, Batch input);

    /// The results of the groups from `from` up to `to`, once all rows are added.
    Vector results(int from, int to);

    long retainedBytes();

    /// Gives back the memory and files that it took from the workspace itself.
    default void close() {}

    /// What the column's codes mean, if it has numbers as codes, and no NULL.
    static Coding.@Nullable Distances numbersOf(Vector column) {
        return column instanceof CodedVector coded
                        && coded.coding() instanceof Coding.Distances numbers
                        && !numbers.hasNulls()
                ? numbers
                : null;
    }

    /// The length to give an array of `length` that must now hold `groups`.
    static int grownLength(int length, int groups) {
        return groups <= length ? length : Math.max(groups, 2 * length);
    }
}
