/// Owns the accounting of memory: who holds how much, and what happens at the limit. Allocates nothing itself.
@NullMarked
package dev.mart.engine.memory;

import org.jspecify.annotations.NullMarked;
