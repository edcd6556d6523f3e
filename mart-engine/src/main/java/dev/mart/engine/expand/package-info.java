/// Owns the operators that make several rows of one: series and grouping sets. May import `dev.mart.engine.flow`
/// and `expression`.
@NullMarked
package dev.mart.engine.expand;

import org.jspecify.annotations.NullMarked;
