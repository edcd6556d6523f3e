package dev.mart.engine.flow;

import dev.mart.engine.vector.Batch;

/// Takes one lane's batches. One thread calls it at a time, and it may block to slow its source down.
public interface Sink {
    /// Takes a batch of at least one row. Returns false once no more rows are wanted.
    boolean accept(Batch batch);

    /// Follows the lane's last batch, unless the source failed.
    default void finish() {}
}
