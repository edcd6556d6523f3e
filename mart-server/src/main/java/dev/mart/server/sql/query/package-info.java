/// Owns the meaning of queries and expressions: scopes, types, grouping and the errors that PostgreSQL gives for
/// them. Turns `dev.mart.server.sql.syntax` records into logical plans; [dev.mart.server.sql.query.QueryBinder]
/// is the way in. May import the catalog's records and the engine's functions. Optimises nothing.
@NullMarked
package dev.mart.server.sql.query;

import org.jspecify.annotations.NullMarked;
