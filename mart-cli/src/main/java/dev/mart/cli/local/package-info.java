/// Owns the one-process cluster of `mart start`, `mart demo` and the tests. May import the classes that start nodes.
@NullMarked
package dev.mart.cli.local;

import org.jspecify.annotations.NullMarked;
