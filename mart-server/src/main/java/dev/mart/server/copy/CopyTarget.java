package dev.mart.server.copy;

import dev.mart.engine.value.ByteOutput;

/// Takes the lines of COPY TO STDOUT.
public interface CopyTarget {
    /// Takes one line with its newline. The bytes are only good during the call, which may block.
    void write(ByteOutput line);

    /// Follows the last line, unless the statement failed.
    void finish();
}
