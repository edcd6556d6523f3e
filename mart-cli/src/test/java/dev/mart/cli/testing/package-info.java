/// Owns the fixtures of the end-to-end tests.
@NullMarked
package dev.mart.cli.testing;

import org.jspecify.annotations.NullMarked;
