/// Owns the runner of the `.test` files under `src/test/resources/sql`. docs/development.md gives their format.
@NullMarked
package dev.mart.cli.sqlfile;

import org.jspecify.annotations.NullMarked;
