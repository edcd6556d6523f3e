/// Owns the PostgreSQL protocol, version 3.0. Netty's thread only cuts bytes into frames; each connection has a
/// thread of its own for all else. May import the session, auth and settings packages, and COPY's interfaces.
@NullMarked
package dev.mart.server.pgwire;

import org.jspecify.annotations.NullMarked;
