/// Owns the Star Schema Benchmark's schema, queries and data, for `mart demo` and the benchmarks.
///
/// The data is not that of the benchmark's dbgen. It has the same row counts and the same distributions in the queried
/// columns, and made-up text in the others.
@NullMarked
package dev.mart.cli.ssb;

import org.jspecify.annotations.NullMarked;
