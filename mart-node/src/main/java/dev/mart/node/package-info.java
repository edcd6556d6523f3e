/// Owns the worker: it answers the naming node's requests from its store, caches and peers.
/// May import `dev.mart.common` and `dev.mart.engine`. Knows nothing of ZooKeeper or SQL text.
@NullMarked
package dev.mart.node;

import org.jspecify.annotations.NullMarked;
