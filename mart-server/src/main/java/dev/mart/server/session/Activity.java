package dev.mart.server.session;

import dev.mart.common.catalog.Rights;
import dev.mart.common.error.SqlError;
import dev.mart.engine.flow.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// One run of a statement, as an operator sees it. Any thread may read or cancel it.
public final class Activity {
    /// How the run ended: with the command's tag, with an error, or with neither if its client stopped fetching.
    public record End(
            Duration duration,
            @Nullable String tag,
            @Nullable SqlError error) {}

    /// Where the statement came from. `sql` is the whole of its script.
    public record Origin(int processId, String user, UUID userId, String application, String sql) {}

    private final long id;
    private final Origin origin;
    private @Nullable Cancellation cancellation;
    private final Instant start = Instant.now();
    private final long startNanos = System.nanoTime();
    private volatile @Nullable End end;

    Activity(long id, Origin origin, Cancellation cancellation) {
        this.id = id;
        this.origin = origin;
        this.cancellation = cancellation;
    }

    public long id() {
        return id;
    }

    public Origin origin() {
        return origin;
    }

    public Instant start() {
        return start;
    }

    /// Null while it runs.
    public @Nullable End end() {
        return end;
    }

    /// As far as `viewer` may know it. An error can quote what the statement read, so a monitor gets only its code.
    public @Nullable End end(Rights viewer) {
        End ended = end();
        return ended == null || ended.error() == null || viewer.actsAs(origin.user(), origin.userId())
                ? ended
                : new End(ended.duration(), null, SqlError.of(ended.error().state(), "<insufficient privilege>"));
    }

    public Duration duration() {
        End ended = end;
        return ended != null ? ended.duration() : Duration.ofNanos(System.nanoTime() - startNanos);
    }

    /// Does nothing once the run has ended.
    public synchronized void cancel() {
        if (cancellation != null) {
            cancellation.cancel(Watchdog.cancelledByUser());
        }
    }

    synchronized End finish(@Nullable String tag, @Nullable SqlError error) {
        End ended = new End(duration(), tag, error);
        end = ended;
        // Its listeners hold on to the whole query.
        cancellation = null;
        return ended;
    }
}
