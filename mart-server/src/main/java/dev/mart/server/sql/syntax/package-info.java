/// Owns the immutable records that say what a statement's text says, with no name resolved and no type known.
/// Positions count characters from 1, as PostgreSQL's errors do. Knows nothing of Calcite or the catalog.
@NullMarked
package dev.mart.server.sql.syntax;

import org.jspecify.annotations.NullMarked;
