package dev.mart.server.copy;

import org.jspecify.annotations.Nullable;

/// The bytes of COPY FROM STDIN. One thread calls it at a time, but not always the same one.
public interface CopySource {
    /// Waits for the next piece, which may end anywhere in a line. Returns null, once, after the last.
    byte @Nullable [] next();
}
