/// Owns the records that nodes send each other. May import the other record packages of `dev.mart.common`. Knows
/// nothing of sockets.
@NullMarked
package dev.mart.common.message;

import org.jspecify.annotations.NullMarked;
