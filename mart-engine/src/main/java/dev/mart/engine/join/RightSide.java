package dev.mart.engine.join;

import dev.mart.engine.spill.Partitions;

/// A join's right rows, read and ready for any number of left sides.
public sealed interface RightSide permits JoinTable, RightSide.Partitioned {
    /// Rows that were too many for one table in memory.
    record Partitioned(Partitions rows) implements RightSide {}
}
