/// Owns the way from rows to parts: constraints, routing, encoding, deletes, replication, locks and compaction.
/// May import the catalog, leader and scheduler packages and `dev.mart.engine`. Knows nothing of SQL text or clients.
@NullMarked
package dev.mart.server.write;

import org.jspecify.annotations.NullMarked;
