/// Owns the turning of subqueries and lateral joins into plain joins, so that each is run once for all outer rows.
/// The general case follows Neumann and Kemper, "Unnesting Arbitrary Queries". May import the planner's `algebra` and
/// `estimate`.
@NullMarked
package dev.mart.server.planner.subquery;

import org.jspecify.annotations.NullMarked;
