/// Owns columns of values in memory, and the builders that make them. A vector is immutable once made, so any thread
/// may keep it. May import `dev.mart.common.type`. Knows nothing of plans, files or the network.
@NullMarked
package dev.mart.engine.vector;

import org.jspecify.annotations.NullMarked;
