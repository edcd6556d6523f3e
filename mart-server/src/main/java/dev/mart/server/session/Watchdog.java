package dev.mart.server.session;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Cancels a session's running statement, when another thread asks or its time is up.
final class Watchdog {
    private final ScheduledExecutorService timer;
    private @Nullable Cancellation running;
    private @Nullable SqlError terminated;

    Watchdog(ScheduledExecutorService timer) {
        this.timer = timer;
    }

    static SqlError cancelledByUser() {
        return SqlError.of(SqlState.QUERY_CANCELED, "canceling statement due to user request");
    }

    /// Work that was cancelled always fails, even if it finished first: the cancellation may have spoilt its
    /// transaction. A `timeout` of zero is none.
    <T> T watch(Cancellation cancellation, Duration timeout, Supplier<T> work) {
        start(cancellation);
        Future<?> alarm = timeout.isZero()
                ? null
                : timer.schedule(() -> timeOut(cancellation), timeout.toNanos(), TimeUnit.NANOSECONDS);
        T result;
        try {
            result = work.get();
        } finally {
            stop();
            if (alarm != null) {
                alarm.cancel(false);
            }
        }
        cancellation.check();
        return result;
    }

    synchronized void cancel(SqlError reason) {
        if (running != null) {
            running.cancel(reason);
        }
    }

    synchronized void terminate(SqlError reason) {
        terminated = reason;
        cancel(reason);
    }

    synchronized boolean isWatching() {
        return running != null;
    }

    synchronized void check() {
        if (running != null) {
            running.check();
        }
    }

    private synchronized void start(Cancellation cancellation) {
        if (terminated != null) {
            throw terminated;
        }
        running = cancellation;
    }

    private synchronized void stop() {
        running = null;
    }

    private synchronized void timeOut(Cancellation cancellation) {
        if (cancellation.equals(running)) {
            cancel(SqlError.of(SqlState.QUERY_CANCELED, "canceling statement due to statement timeout"));
        }
    }
}
