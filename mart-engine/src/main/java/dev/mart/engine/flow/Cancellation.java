package dev.mart.engine.flow;

import dev.mart.common.error.SqlError;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/// Tells all the threads of a task to stop, and why. The first reason stands.
public final class Cancellation {
    private final CompletableFuture<SqlError> reason = new CompletableFuture<>();

    public void cancel(SqlError error) {
        reason.complete(error);
    }

    /// Throws the reason, if there is one.
    public void check() {
        if (reason.isDone()) {
            throw reason.join();
        }
    }

    /// Wakes something that waits: `listener` runs on the cancelling thread, or now if that has already happened.
    public void onCancel(Consumer<SqlError> listener) {
        var _ = reason.thenAccept(listener);
    }
}
