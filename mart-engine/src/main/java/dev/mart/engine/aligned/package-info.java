/// Owns aligned columns: a dimension attribute's code for each row of a fact segment, kept so that a join becomes a
/// comparison of bytes. They are only a cache. May import `dev.mart.engine.join` and what it imports.
@NullMarked
package dev.mart.engine.aligned;

import org.jspecify.annotations.NullMarked;
