/// Owns what imports are: their options, schedules and passwords, and the changes that SQL and REST make to them.
/// May import `catalog`, `cluster`, `load` and `sql`. It runs nothing: `importer` does, by watching what is committed
/// here.
@NullMarked
package dev.mart.server.imports;

import org.jspecify.annotations.NullMarked;
