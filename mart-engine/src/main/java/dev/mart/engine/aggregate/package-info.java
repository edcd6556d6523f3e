/// Owns GROUP BY on one node: numbering the groups, accumulating values for each, and spilling when they are many.
/// May import `dev.mart.engine.key`, `spill`, `sort` and what they import.
@NullMarked
package dev.mart.engine.aggregate;

import org.jspecify.annotations.NullMarked;
