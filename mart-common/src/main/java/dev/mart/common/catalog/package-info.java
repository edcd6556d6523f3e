/// Owns the immutable records that describe tables and their parts. May import `dev.mart.common.type` and
/// `dev.mart.common.plan`. Knows nothing of ZooKeeper.
@NullMarked
package dev.mart.common.catalog;

import org.jspecify.annotations.NullMarked;
