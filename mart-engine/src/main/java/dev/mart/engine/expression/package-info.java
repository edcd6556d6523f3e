/// Owns the evaluation of expressions over batches, and their folding. Compiled forms may be shared between threads.
/// May import `dev.mart.engine.function`, `key`, `value` and `vector`. Knows nothing of plan nodes or segments.
@NullMarked
package dev.mart.engine.expression;

import org.jspecify.annotations.NullMarked;
