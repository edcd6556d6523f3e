/// Owns calls between nodes over Netty: the handshake, frames, replies and streams with credits.
/// May import `dev.mart.common.error` and `dev.mart.common.message`. Knows nothing of what a request means.
@NullMarked
package dev.mart.common.rpc;

import org.jspecify.annotations.NullMarked;
