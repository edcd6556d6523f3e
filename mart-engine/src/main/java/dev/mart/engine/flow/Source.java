package dev.mart.engine.flow;

import java.util.function.Supplier;

/// Something that makes rows: an operator with everything below it.
public interface Source {
    /// Pushes all rows and returns, or throws what stopped it. Each lane takes a sink of its own from `sinks`, from any
    /// thread; there may be no lane at all. A source whose rows are in order uses one lane.
    void run(Supplier<Sink> sinks);
}
