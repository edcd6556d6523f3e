/// Owns the benchmarks' tables, rows and queries. Knows nothing of the engines that run them.
@NullMarked
package dev.mart.bench.workload;

import org.jspecify.annotations.NullMarked;
