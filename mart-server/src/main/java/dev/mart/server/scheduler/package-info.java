/// Owns running a plan on the cluster: which replica reads each fragment, retries, cancelling, and the limit on join
/// rows. May import `dev.mart.common`, `dev.mart.engine` and `dev.mart.node`. Knows nothing of ZooKeeper or SQL text.
@NullMarked
package dev.mart.server.scheduler;

import org.jspecify.annotations.NullMarked;
