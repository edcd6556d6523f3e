/// Owns reading blocks: filters run on codes, the most selective first, and other columns are read only for the rows
/// that survive. May import `dev.mart.engine.segment`, `expression` and what they import. Knows nothing of joins,
/// which hand it their keys as a [dev.mart.engine.scan.KeyFilter].
@NullMarked
package dev.mart.engine.scan;

import org.jspecify.annotations.NullMarked;
