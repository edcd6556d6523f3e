/// Owns the text of EXPLAIN. May import the planner's `algebra` and `estimate`.
@NullMarked
package dev.mart.server.planner.explain;

import org.jspecify.annotations.NullMarked;
