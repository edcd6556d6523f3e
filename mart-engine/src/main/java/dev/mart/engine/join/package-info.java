/// Owns joins on one node: resident dimensions and their indexes, hash tables, probing, and joins that outgrow memory.
/// May import `dev.mart.engine.scan`, `spill` and what they import.
@NullMarked
package dev.mart.engine.join;

import org.jspecify.annotations.NullMarked;
