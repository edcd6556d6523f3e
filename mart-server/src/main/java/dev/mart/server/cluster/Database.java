package dev.mart.server.cluster;

import dev.mart.common.error.SqlError;
import java.util.Optional;
import java.util.function.Supplier;

/// The naming node without its listeners.
public final class Database implements AutoCloseable {
    public static Database start(DatabaseOptions options) {
        throw SqlError.unsupported("a cluster");
    }

    public boolean isReady() {
        return false;
    }

    public int liveWorkers() {
        return 0;
    }

    public Optional<String> passwordVerifier(String user) {
        return Optional.empty();
    }

    public void createUserIfAbsent(String user, Supplier<String> verifier) {}

    public Transaction begin() {
        throw SqlError.unsupported("a cluster");
    }

    @Override
    public void close() {}
}
