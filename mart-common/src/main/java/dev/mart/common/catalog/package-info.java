/// Owns the immutable records that describe tables and their parts, and the roles, owners and grants that say who may
/// use them. May import `dev.mart.common.type` and `dev.mart.common.plan`. Knows nothing of ZooKeeper.
@NullMarked
package dev.mart.common.catalog;

import org.jspecify.annotations.NullMarked;
