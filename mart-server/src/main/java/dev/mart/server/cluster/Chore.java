package dev.mart.server.cluster;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Background work that is done at intervals and on request. When it fails it says so once, and pauses before it tries
/// again.
public final class Chore {
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(3);
    private static final Logger LOG = LoggerFactory.getLogger(Chore.class);

    private final String name;
    private final ScheduledExecutorService thread;
    private final Runnable work;
    private final AtomicBoolean requested = new AtomicBoolean();
    private @Nullable String lastFailure;
    private long failedAtNanos;

    /// `thread` comes from [#newThread]. Chores that share one never run at the same time.
    public Chore(String name, ScheduledExecutorService thread, Runnable work) {
        this.name = name;
        this.thread = thread;
        this.work = work;
    }

    public static ScheduledExecutorService newThread(String name) {
        return new ScheduledThreadPoolExecutor(
                1, Thread.ofPlatform().name(name).daemon().factory(), new ThreadPoolExecutor.DiscardPolicy());
    }

    public void repeatEvery(Duration interval) {
        var _ = thread.scheduleWithFixedDelay(
                () -> {
                    if (lastFailure == null || System.nanoTime() - failedAtNanos >= PAUSE_AFTER_FAILURE.toNanos()) {
                        run();
                    }
                },
                interval.toNanos(),
                interval.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    public void request() {
        if (requested.compareAndSet(false, true)) {
            thread.execute(this::run);
        }
    }

    private void run() {
        requested.set(false);
        try {
            work.run();
            lastFailure = null;
        } catch (RuntimeException | Error e) {
            SqlError failure = SqlError.from(e);
            if (!failure.getMessage().equals(lastFailure) && !thread.isShutdown()) {
                LOG.warn(
                        "{} failed, and will be tried again: {}",
                        name,
                        failure.getMessage(),
                        failure.state() == SqlState.INTERNAL_ERROR ? e : null);
            }
            lastFailure = failure.getMessage();
            failedAtNanos = System.nanoTime();
        }
    }
}
