/// Owns the running cluster: ZooKeeper's server, joining, leading, and the [dev.mart.server.cluster.Database] that
/// sessions use. May import the catalog, scheduler and write packages. Knows nothing of SQL text or clients.
@NullMarked
package dev.mart.server.cluster;

import org.jspecify.annotations.NullMarked;
