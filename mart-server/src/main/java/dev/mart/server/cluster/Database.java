package dev.mart.server.cluster;

import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The naming node without its listeners.
public final class Database implements AutoCloseable {
    public static Database start(DatabaseOptions options) {
        return new Database();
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

    /// The values that ALTER SYSTEM gave.
    public Map<String, String> settings() {
        return Map.of();
    }

    /// Commits a setting for the whole cluster, or removes it if `value` is null.
    public void setSetting(String name, @Nullable String value) {}

    public Transaction begin() {
        return new Transaction();
    }

    @Override
    public void close() {}
}
