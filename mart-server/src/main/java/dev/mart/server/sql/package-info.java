/// Owns the way from SQL text to a [dev.mart.server.sql.Command]: [dev.mart.server.sql.SqlParser] reads the text,
/// and [dev.mart.server.sql.Binder] gives it PostgreSQL's meaning against one catalog version. Runs nothing.
@NullMarked
package dev.mart.server.sql;

import org.jspecify.annotations.NullMarked;
