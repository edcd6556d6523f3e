/// Owns what the end-to-end tests and the benchmarks share: Mart as a child process, and PostgreSQL as a reference.
/// No command uses it.
@NullMarked
package dev.mart.cli.harness;

import org.jspecify.annotations.NullMarked;
