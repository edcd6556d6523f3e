package dev.mart.server.http;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/// Limits the number of connections, and closes those that idle. Vert.x's own timeout would also cut off a client
/// that waits for a long backup or query. Only the event loop uses it.
final class HttpConnections {
    private static final int MAX_CONNECTIONS = 1000;
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(60);

    private final Vertx vertx;
    private final Map<HttpConnection, Long> timers = new HashMap<>();

    HttpConnections(Vertx vertx) {
        this.vertx = vertx;
    }

    void admit(HttpConnection connection) {
        if (timers.size() >= MAX_CONNECTIONS) {
            connection.close();
            return;
        }
        connection.closeHandler(_ -> {
            busy(connection);
            timers.remove(connection);
        });
        timers.put(connection, startTimer(connection));
    }

    /// The connection waits for an answer, for however long that takes.
    void busy(HttpConnection connection) {
        Optional.ofNullable(timers.get(connection)).ifPresent(vertx::cancelTimer);
    }

    /// The connection was answered, and has the full time to send its next request.
    void idle(HttpConnection connection) {
        busy(connection);
        timers.computeIfPresent(connection, (_, _) -> startTimer(connection));
    }

    private long startTimer(HttpConnection connection) {
        return vertx.setTimer(IDLE_TIMEOUT.toMillis(), _ -> connection.close());
    }
}
