/// Owns the trip through Calcite, whose rules move filters down, make outer joins inner and merge projections.
/// Calcite sees Mart's expressions as calls of operators that it does not know, so it cannot fold or retype them.
/// May import Calcite and `dev.mart.server.planner.algebra`. No Calcite type leaves it.
@NullMarked
package dev.mart.server.planner.calcite;

import org.jspecify.annotations.NullMarked;
