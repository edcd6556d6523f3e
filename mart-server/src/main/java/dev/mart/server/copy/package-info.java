/// Owns COPY's text and CSV formats: their options, parsing them into batches on all cores, and writing them.
/// May import the engine, the commands and the write package's constraints.
/// Knows nothing of sockets or of where rows are kept.
@NullMarked
package dev.mart.server.copy;

import org.jspecify.annotations.NullMarked;
