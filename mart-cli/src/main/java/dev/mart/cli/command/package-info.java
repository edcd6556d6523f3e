/// Owns the subcommands of `mart`: their flags, what they print and their exit codes.
/// May import the rest of `dev.mart.cli`, but not its harness, and the classes that start nodes.
@NullMarked
package dev.mart.cli.command;

import org.jspecify.annotations.NullMarked;
