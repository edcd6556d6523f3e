/// Owns putting rows in order: one batch, a stream of any size, or only its first rows. May import
/// `dev.mart.engine.flow` and `dev.mart.engine.spill`.
@NullMarked
package dev.mart.engine.sort;

import org.jspecify.annotations.NullMarked;
