/// Owns PostgreSQL's text and binary forms of values, and the ranges of the types. Casts, COPY and the client protocol
/// all go through it. May import `dev.mart.engine.vector`. Knows nothing of expressions or the network.
@NullMarked
package dev.mart.engine.value;

import org.jspecify.annotations.NullMarked;
