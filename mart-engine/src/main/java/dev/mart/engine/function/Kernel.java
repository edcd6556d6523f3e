package dev.mart.engine.function;

import dev.mart.engine.vector.FlatVector;

/// Computes one function or cast for a batch of rows. Any thread may use it.
public interface Kernel {
    FlatVector apply(Arguments arguments);
}
