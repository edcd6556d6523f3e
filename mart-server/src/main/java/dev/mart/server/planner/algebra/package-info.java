/// Owns what every pass of the planner needs: building plans, tidying conditions, and following a column to its
/// source. May import the plan and catalog records and the engine's functions and folding, and nothing of the
/// planner's.
@NullMarked
package dev.mart.server.planner.algebra;

import org.jspecify.annotations.NullMarked;
