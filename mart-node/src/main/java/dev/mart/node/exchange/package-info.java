/// Owns the streams of rows between the tasks of a query, with their credits. May import `dev.mart.common` and
/// `dev.mart.engine`. Knows nothing of stages or of what a node stores.
@NullMarked
package dev.mart.node.exchange;

import org.jspecify.annotations.NullMarked;
