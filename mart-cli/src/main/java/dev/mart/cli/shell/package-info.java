/// Owns the interactive SQL shell: line editing, history, completion and its backslash commands. May import the client
/// package.
@NullMarked
package dev.mart.cli.shell;

import org.jspecify.annotations.NullMarked;
