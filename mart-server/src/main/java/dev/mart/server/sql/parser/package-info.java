/// Owns the parser, which the build generates from Calcite's grammar and our changes to it in `src/main/codegen`,
/// and the code that its productions call. Gives `dev.mart.server.sql.syntax` records; Calcite's nodes stay here.
@NullMarked
package dev.mart.server.sql.parser;

import org.jspecify.annotations.NullMarked;
