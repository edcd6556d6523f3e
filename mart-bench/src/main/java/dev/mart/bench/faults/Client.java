package dev.mart.bench.faults;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import javax.sql.DataSource;

/// A thread that repeats one piece of work, and connects again after each failure.
final class Client implements AutoCloseable {
    private static final Duration REST = Duration.ofMillis(300);

    interface Work {
        void run(Connection connection) throws SQLException, IOException;
    }

    /// How a client fared over a span of time.
    record Tally(int failures, Duration longestWait) {
        static final Tally NONE = new Tally(0, Duration.ZERO);

        Tally and(Tally other) {
            return new Tally(failures + other.failures, Comparators.max(longestWait, other.longestWait));
        }
    }

    private final DataSource source;
    private final Work work;
    private final Consumer<Exception> onFailure;
    private final AtomicLong successes = new AtomicLong();
    private final AtomicReference<Tally> tally = new AtomicReference<>(Tally.NONE);
    private final Stopwatch waiting = Stopwatch.createStarted();
    private final Thread thread = Thread.ofVirtual().unstarted(this::run);
    private volatile long hurryUntilNanos = System.nanoTime();

    Client(DataSource source, Work work, Consumer<Exception> onFailure) {
        this.source = source;
        this.work = work;
        this.onFailure = onFailure;
    }

    void start() {
        thread.start();
    }

    private void run() {
        while (!thread.isInterrupted()) {
            try (Connection connection = source.getConnection()) {
                while (!thread.isInterrupted()) {
                    work.run(connection);
                    tally.accumulateAndGet(new Tally(0, waiting.elapsed()), Tally::and);
                    successes.incrementAndGet();
                    if (System.nanoTime() - hurryUntilNanos > 0) {
                        rest();
                    }
                    waiting.reset().start();
                }
            } catch (SQLException | IOException | RuntimeException e) {
                if (!thread.isInterrupted()) {
                    tally.accumulateAndGet(new Tally(1, Duration.ZERO), Tally::and);
                    onFailure.accept(e);
                    rest();
                }
            }
        }
    }

    private void rest() {
        try {
            Thread.sleep(REST);
        } catch (InterruptedException _) {
            thread.interrupt();
        }
    }

    /// Works without a rest for a while.
    void hurry(Duration span) {
        hurryUntilNanos = System.nanoTime() + span.toNanos();
    }

    long successes() {
        return successes.get();
    }

    /// How it fared since this was last asked.
    Tally takeTally() {
        return requireNonNull(tally.getAndSet(Tally.NONE));
    }

    @Override
    public void close() {
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread);
    }
}
