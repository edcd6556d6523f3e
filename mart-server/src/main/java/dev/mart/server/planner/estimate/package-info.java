/// Owns the guesses at how many rows each step of a plan gives. A bad guess makes a slow plan, never a wrong one.
/// May import `dev.mart.server.planner.algebra` and the engine's constant folding.
@NullMarked
package dev.mart.server.planner.estimate;

import org.jspecify.annotations.NullMarked;
