/// Owns the client's side of SQL: connecting through the PostgreSQL JDBC driver, and reading and printing results.
@NullMarked
package dev.mart.cli.client;

import org.jspecify.annotations.NullMarked;
