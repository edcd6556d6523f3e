package dev.mart.server.session;

import com.google.common.base.Ascii;
import dev.mart.common.catalog.Rights;
import dev.mart.common.error.SqlError;
import dev.mart.engine.flow.Cancellation;
import dev.mart.server.settings.Settings;
import dev.mart.server.sql.Redaction;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The statements that a naming node is running, and the last ones that it ran.
public final class ActivityLog {
    private static final int MAX_RECENT = 1000;
    private static final int MAX_SQL_CHARS = 4096;

    private final Map<Long, Activity> running = new HashMap<>();
    private final Deque<Activity> recent = new ArrayDeque<>();
    private volatile Consumer<Activity.End> listener = _ -> {};
    private long lastId;

    /// Has `listener` told of each statement that ends, on that statement's thread.
    public void onEnd(Consumer<Activity.End> listener) {
        this.listener = listener;
    }

    /// From the newest to the oldest.
    public synchronized List<Activity> all() {
        return Stream.concat(running.values().stream(), recent.stream())
                .sorted(Comparator.comparingLong(Activity::id).reversed())
                .toList();
    }

    /// Those of [#all] that `viewer` may see.
    public List<Activity> shownTo(Rights viewer) {
        return all().stream()
                .filter(activity -> viewer.mayWatch(
                        activity.origin().user(), activity.origin().userId()))
                .toList();
    }

    public synchronized int runningCount() {
        return running.size();
    }

    synchronized Activity start(BindingContext session, String sql, Cancellation cancellation) {
        Activity.Origin origin = new Activity.Origin(
                session.processId(),
                session.user(),
                session.userId(),
                session.settings().get(Settings.APPLICATION_NAME),
                Redaction.of(Ascii.truncate(sql, MAX_SQL_CHARS, "...")));
        Activity activity = new Activity(++lastId, origin, cancellation);
        running.put(activity.id(), activity);
        return activity;
    }

    void finish(Activity activity, @Nullable String tag, @Nullable SqlError error) {
        Activity.End end = activity.finish(tag, error);
        synchronized (this) {
            running.remove(activity.id());
            recent.addLast(activity);
            if (recent.size() > MAX_RECENT) {
                recent.removeFirst();
            }
        }
        listener.accept(end);
    }
}
