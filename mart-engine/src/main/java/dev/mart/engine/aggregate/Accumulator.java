package dev.mart.engine.aggregate;

import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;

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

    /// The length to give an array of `length` that must now hold `groups`.
    static int grownLength(int length, int groups) {
        return groups <= length ? length : Math.max(groups, 2 * length);
    }
}
