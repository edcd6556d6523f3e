package dev.mart.server.leader;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/// Waits for conditions that nothing signals.
public final class Waiting {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(10);

    private Waiting() {}

    /// Returns whether the condition came to hold in time.
    @CanIgnoreReturnValue
    public static boolean until(BooleanSupplier condition, Duration timeout) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > timeout.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
        }
        return true;
    }
}
