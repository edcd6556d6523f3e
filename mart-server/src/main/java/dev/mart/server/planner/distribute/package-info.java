/// Owns where each step of a plan runs: how rows are spread over the nodes, the strategy of each join, the splitting
/// of aggregates, and the exchanges between them. May import the planner's `algebra` and `estimate`.
@NullMarked
package dev.mart.server.planner.distribute;

import org.jspecify.annotations.NullMarked;
