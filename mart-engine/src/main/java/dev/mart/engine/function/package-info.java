/// Owns functions, operators and casts: which exist, how a call finds its overload, and the loops that compute them.
/// May import `dev.mart.engine.value` and `dev.mart.engine.vector`. Knows nothing of SQL text or of plan nodes.
@NullMarked
package dev.mart.engine.function;

import org.jspecify.annotations.NullMarked;
