/// Owns the immutable plan and expression records that the planner makes and the engine runs, on any node.
/// May import `dev.mart.common.type`. Knows nothing of Calcite.
@NullMarked
package dev.mart.common.plan;

import org.jspecify.annotations.NullMarked;
