/// Owns rows as keys: how they hash, which fragment they belong to, and the tables that number them. Equality here is
/// that of GROUP BY, so NULL equals NULL. May import `dev.mart.engine.vector`.
@NullMarked
package dev.mart.engine.key;

import org.jspecify.annotations.NullMarked;
