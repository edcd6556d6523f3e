/// Owns COPY's text, CSV and batch formats: their options, parsing them on all cores, and writing the first two.
/// May import the engine, the commands and the write package's constraints.
/// Knows nothing of sockets or of where rows are kept.
@NullMarked
package dev.mart.server.copy;

import org.jspecify.annotations.NullMarked;
