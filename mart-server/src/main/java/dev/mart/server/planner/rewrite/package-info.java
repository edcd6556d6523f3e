/// Owns the rewrites that make a plan do less: dropping columns, passing filters across joins, and shrinking the
/// inputs of semi-joins. May import the planner's `algebra` and `estimate`.
@NullMarked
package dev.mart.server.planner.rewrite;

import org.jspecify.annotations.NullMarked;
