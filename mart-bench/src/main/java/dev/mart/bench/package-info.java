/// Owns the benchmarks' command line. May import every package below it, and `dev.mart.cli`.
@NullMarked
package dev.mart.bench;

import org.jspecify.annotations.NullMarked;
