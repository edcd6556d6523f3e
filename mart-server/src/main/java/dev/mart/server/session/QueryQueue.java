package dev.mart.server.session;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import dev.mart.server.settings.ClusterSettings;
import dev.mart.server.settings.Settings;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/// Limits the queries that run at once, so that a crowd waits its turn rather than run out of memory together. A free
/// place goes to the waiting user who holds fewest, so one user's backlog does not hold up the others.
final class QueryQueue {
    /// How soon a waiting query notices a raised limit.
    private static final long POLL_MILLIS = 500;

    private final ClusterSettings settings;
    private final Multiset<String> running = HashMultiset.create();
    /// In the order of their arrival.
    private final Set<Place> waiting = new LinkedHashSet<>();

    private long maxRunning;

    /// One query's place in the queue, and then among those that run. Any thread may give it up, even twice.
    final class Place implements AutoCloseable {
        private final String user;
        private final Semaphore signal = new Semaphore(0);
        private volatile boolean admitted;

        private Place(String user) {
            this.user = user;
        }

        @Override
        public void close() {
            giveUp();
        }

        void giveUp() {
            synchronized (QueryQueue.this) {
                waiting.remove(this);
                if (admitted) {
                    admitted = false;
                    running.remove(user);
                    admitWaiting();
                }
            }
        }
    }

    QueryQueue(ClusterSettings settings) {
        this.settings = settings;
    }

    /// Waits for a place, for as long as the statement is not cancelled.
    Place enter(String user, Cancellation cancellation) {
        Place place = new Place(user);
        try {
            join(place);
            if (!place.admitted) {
                cancellation.onCancel(_ -> place.signal.release());
            }
            while (!place.admitted) {
                if (!Uninterruptibles.tryAcquireUninterruptibly(place.signal, POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                    readLimit();
                }
                cancellation.check();
            }
            return place;
        } catch (RuntimeException | Error e) {
            place.close();
            throw e;
        }
    }

    synchronized int waitingCount() {
        return waiting.size();
    }

    private synchronized void join(Place place) {
        waiting.add(place);
        readLimit();
        if (!place.admitted && waiting.size() > settings.get(Settings.MAX_WAITING_QUERIES)) {
            waiting.remove(place);
            throw SqlError.of(SqlState.INSUFFICIENT_RESOURCES, "too many queries are waiting to run")
                    .hint("Try again later, or raise max_running_queries or max_waiting_queries.");
        }
    }

    private synchronized void readLimit() {
        maxRunning = settings.get(Settings.MAX_RUNNING_QUERIES);
        admitWaiting();
    }

    private synchronized void admitWaiting() {
        while (!waiting.isEmpty() && running.size() < maxRunning) {
            Place next = Collections.min(waiting, Comparator.comparingInt(place -> running.count(place.user)));
            waiting.remove(next);
            running.add(next.user);
            next.admitted = true;
            next.signal.release();
        }
    }
}
