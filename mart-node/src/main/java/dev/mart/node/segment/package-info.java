/// Owns a node's segments above its store: the caches of blocks and dimensions, and the one path by which segments
/// are copied and repaired. May import `dev.mart.common`, `dev.mart.engine` and `dev.mart.node.store`.
@NullMarked
package dev.mart.node.segment;

import org.jspecify.annotations.NullMarked;
