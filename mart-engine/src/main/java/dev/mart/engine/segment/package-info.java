/// Owns stored columns: their encodings in memory, the Vector API loops over them, and their bytes on disk
/// (docs/formats.md). May import `dev.mart.engine.vector`, `key` and `sort`. Knows nothing of where the bytes are
/// kept.
@NullMarked
package dev.mart.engine.segment;

import org.jspecify.annotations.NullMarked;
