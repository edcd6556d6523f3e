/// Owns what a node keeps on disk: its data folder, its identity, and its segments in RocksDB.
/// May import `dev.mart.common` and `dev.mart.engine.segment`. Knows nothing of the network or of queries.
@NullMarked
package dev.mart.node.store;

import org.jspecify.annotations.NullMarked;
