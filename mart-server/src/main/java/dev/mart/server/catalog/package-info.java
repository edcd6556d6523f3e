/// Owns what ZooKeeper holds: the cluster's state as one immutable value, the changes that can be made to it, its
/// znode layout and the fenced, atomic commit. May import `dev.mart.common`. Knows nothing of segments or workers' RPC.
@NullMarked
package dev.mart.server.catalog;

import org.jspecify.annotations.NullMarked;
