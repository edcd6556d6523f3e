/// Owns the `mart` command's entry point. May import every package below it.
@NullMarked
package dev.mart.cli;

import org.jspecify.annotations.NullMarked;
