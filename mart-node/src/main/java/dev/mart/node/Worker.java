package dev.mart.node;

import dev.mart.common.error.SqlError;
import java.util.UUID;

/// Stores segments and runs stages.
public final class Worker implements AutoCloseable {
    public UUID id() {
        throw SqlError.unsupported("a worker");
    }

    public int port() {
        throw SqlError.unsupported("a worker");
    }

    @Override
    public void close() {}
}
