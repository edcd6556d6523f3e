/// Owns the way from a bound, logical plan to the physical plan that nodes run, the cache of such plans, and
/// EXPLAIN. [dev.mart.server.planner.Planner] is the way in.
/// May import the plan and catalog records, and the engine's functions and constant folding. Runs nothing.
@NullMarked
package dev.mart.server.planner;

import org.jspecify.annotations.NullMarked;
