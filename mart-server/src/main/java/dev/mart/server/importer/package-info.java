/// Owns the running of imports on the leader: when each starts, how its source is read, and how its rows land.
/// A run is one transaction in a session of its own. May import `imports`, `session`, `load` and what they do.
@NullMarked
package dev.mart.server.importer;

import org.jspecify.annotations.NullMarked;
