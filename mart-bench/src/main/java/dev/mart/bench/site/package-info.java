/// Owns the flags that every benchmark has: where it keeps files, and which Mart it runs.
@NullMarked
package dev.mart.bench.site;

import org.jspecify.annotations.NullMarked;
