/// Owns the naming node's HTTP listener. Vert.x stays inside this package.
@NullMarked
package dev.mart.server.http;

import org.jspecify.annotations.NullMarked;
