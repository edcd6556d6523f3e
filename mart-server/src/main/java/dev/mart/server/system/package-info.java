/// Owns the system schemas `pg_catalog`, `information_schema` and `mart`: their declared tables, and the functions
/// that read the catalog. Each gives the binder a piece of plan, so the engine answers catalog queries as it does
/// any other. Knows nothing of syntax or sessions, which it sees through [dev.mart.server.system.ServerState].
@NullMarked
package dev.mart.server.system;

import org.jspecify.annotations.NullMarked;
