/// Owns the gathering of the planner's statistics from rows that are being written.
/// May import `dev.mart.engine.vector`, `key` and `dev.mart.common.catalog`.
@NullMarked
package dev.mart.engine.statistics;

import org.jspecify.annotations.NullMarked;
