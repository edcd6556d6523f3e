/// Owns window functions. Sorted rows are cut into spans of whole partitions, and each function walks a span a page
/// at a time, so a partition may be larger than memory. May import `dev.mart.engine.sort`, `spill` and
/// `expression`.
@NullMarked
package dev.mart.engine.window;

import org.jspecify.annotations.NullMarked;
