/// Owns the declared settings, and the layers in which a cluster, a session and a transaction give them values.
/// May import the engine, and the planner for its defaults. Knows nothing of SQL syntax or of clients.
@NullMarked
package dev.mart.server.settings;

import org.jspecify.annotations.NullMarked;
