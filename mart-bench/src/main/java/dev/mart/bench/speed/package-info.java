/// Owns the timing of queries and loads: the engines under test, the comparison of their answers, and the report.
@NullMarked
package dev.mart.bench.speed;

import org.jspecify.annotations.NullMarked;
