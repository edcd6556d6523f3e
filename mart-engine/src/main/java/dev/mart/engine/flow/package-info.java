/// Owns how batches flow between operators: sources push them into sinks, on several lanes at once. Lanes are virtual
/// threads, so one that waits gives up its processor. May import `dev.mart.engine.vector` and `memory`.
@NullMarked
package dev.mart.engine.flow;

import org.jspecify.annotations.NullMarked;
