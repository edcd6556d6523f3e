/// Owns batches as bytes: their form between nodes, and the temporary files of operators that outgrow memory.
/// May import `dev.mart.engine.vector`. Neither outlives its query, so neither is a stored format.
@NullMarked
package dev.mart.engine.spill;

import org.jspecify.annotations.NullMarked;
