/// Owns rows that wait in memory until they make a segment. They wait for longer than a young collection, so their
/// arrays are used again: otherwise the heap would fill with dead ones, and grow with the length of a load.
/// May import `dev.mart.engine.vector`, `key`, `sort` and `segment`. Knows nothing of tables or fragments.
@NullMarked
package dev.mart.engine.staging;

import org.jspecify.annotations.NullMarked;
