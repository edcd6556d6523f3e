package dev.mart.engine.window;

import dev.mart.engine.vector.Vector;

/// One call of a window function over one span. It is given each page once, in order.
interface WindowFunction {
    /// The result for each row of `page`, given the extent of each row's partition and of its peers.
    Vector compute(Page page, Extents partitions, Extents peers);
}
