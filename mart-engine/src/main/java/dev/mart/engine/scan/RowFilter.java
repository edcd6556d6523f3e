package dev.mart.engine.scan;

import dev.mart.engine.segment.Blocks;
import java.util.List;

/// One condition of a scan, on columns known by their places in the table. Any thread may use it.
public interface RowFilter {
    enum Role {
        /// It may run at any point.
        REQUIRED,
        /// It may raise an error, so row by row it only runs on the rows that the conditions before it have passed.
        FALLIBLE,
        /// Something above the scan drops the same rows, so it only runs while it pays.
        OPTIONAL
    }

    Role role();

    /// Whether the zones alone show that no row passes.
    default boolean excludes(Blocks blocks) {
        return false;
    }

    static boolean anyExcludes(List<RowFilter> filters, Blocks blocks) {
        for (RowFilter filter : filters) {
            if (filter.excludes(blocks)) {
                return true;
            }
        }
        return false;
    }

    /// The cheapest way for one lane to test the rows of `blocks`.
    RowTest bind(Blocks blocks);
}
