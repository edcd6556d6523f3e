/// Owns the query that a naming node runs as it starts. May import the sql and planner packages, and the engine.
@NullMarked
package dev.mart.server.warmup;

import org.jspecify.annotations.NullMarked;
