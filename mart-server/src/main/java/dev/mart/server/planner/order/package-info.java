/// Owns the order in which tables are joined. May import the planner's `algebra`, `estimate` and `distribute`.
@NullMarked
package dev.mart.server.planner.order;

import org.jspecify.annotations.NullMarked;
