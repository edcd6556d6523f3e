package dev.mart.node.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The attempts that are running on one node. Only [#open] may wait or compute: Netty's threads call the rest.
public final class Queries implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Queries.class);
    private static final long PLAN_CACHE_BYTES = 2 << 20;
    private static final int REMEMBERED_ATTEMPTS = 4096;
    /// How long messages are kept for an attempt whose request to run does not come.
    private static final Duration UNCLAIMED_LIFETIME = Duration.ofMinutes(1);
    private static final Duration SHUTDOWN_WAIT = Duration.ofSeconds(5);

    private final QueryResources resources;
    private final Cache<ByteBuffer, StagedPlan> plans = Caffeine.newBuilder()
            .maximumWeight(PLAN_CACHE_BYTES)
            .executor(Runnable::run)
            .<ByteBuffer, StagedPlan>weigher((bytes, _) -> bytes.capacity())
            .build();
    private final LongAdder queriesRun = new LongAdder();
    private final Map<UUID, Mailbox> mailboxes = new HashMap<>();
    /// The last attempts to end, so that their stragglers are turned away at once.
    private final SequencedSet<UUID> ended = new LinkedHashSet<>();
    private boolean closed;

    public Queries(QueryResources resources) {
        this.resources = resources;
        StarvationWatch.ensureStarted();
    }

    /// Begins the naming node's share of a query. The caller runs and closes it.
    public QueryRun open(Request.RunQuery request, StagedPlan plan) {
        Mailbox mailbox = mailbox(request.attempt(), true);
        try {
            queriesRun.increment();
            QueryRun run = new QueryRun(request, plan, mailbox, resources, () -> forget(request.attempt()));
            mailbox.attach(run);
            return run;
        } catch (RuntimeException | Error e) {
            mailbox.cancellation.cancel(SqlError.from(e));
            forget(request.attempt());
            throw e;
        }
    }

    /// Runs a worker's share of a query. `admit` may refuse it, by throwing.
    public CompletableFuture<Reply.QueryReport> run(Request.RunQuery request, Runnable admit) {
        CompletableFuture<Reply.QueryReport> report = new CompletableFuture<>();
        var _ = report.whenComplete((_, failure) -> {
            if (failure != null) {
                stop(request.attempt());
            }
        });
        Thread.startVirtualThread(() -> {
            try {
                admit.run();
                report.complete(open(
                                request,
                                plans.get(ByteBuffer.wrap(request.plan()), _ -> StagedPlan.decode(request.plan())))
                        .runAndReport());
            } catch (RuntimeException | Error e) {
                report.completeExceptionally(e);
            }
        });
        return report;
    }

    public void stop(UUID attempt) {
        Mailbox mailbox;
        synchronized (this) {
            mailbox = mailboxes.get(attempt);
            // A running query forgets itself, once its tasks have ended.
            if (mailbox == null || !mailbox.claimed) {
                forget(attempt);
            }
        }
        if (mailbox != null) {
            mailbox.cancellation.cancel(stopped());
        }
    }

    public CompletableFuture<Reply.Credit> deliver(Request.Deliver delivery) {
        return mailbox(delivery.attempt(), false).deliver(delivery);
    }

    public void unblock(Request.Unblock request) {
        mailbox(request.attempt(), false).inbox(request.exchange()).unblock();
    }

    public Reply.Progress progress(UUID attempt) {
        return new Reply.Progress(runOf(attempt).map(QueryRun::profiles).orElse(List.of()));
    }

    public Reply.Matches shareMatches(Request.ShareMatches request) {
        return runOf(request.attempt()).orElseThrow(Queries::stopped).mergeMatches(request.join(), request.bitmap());
    }

    /// Rows that came late for an attempt that never began here do not count: they are dropped in a while.
    public synchronized int running() {
        return (int)
                mailboxes.values().stream().filter(mailbox -> mailbox.claimed).count();
    }

    public long queriesRun() {
        return queriesRun.sum();
    }

    private synchronized Optional<QueryRun> runOf(UUID attempt) {
        return Optional.ofNullable(mailboxes.get(attempt)).flatMap(Mailbox::run);
    }

    /// The mailbox of an attempt that has ended is already cancelled.
    private synchronized Mailbox mailbox(UUID attempt, boolean claim) {
        Mailbox mailbox = mailboxes.get(attempt);
        if (mailbox == null) {
            mailbox = new Mailbox(resources.exchangeMemory());
            if (closed || ended.contains(attempt)) {
                mailbox.cancellation.cancel(stopped());
                return mailbox;
            }
            mailboxes.put(attempt, mailbox);
            if (!claim) {
                CompletableFuture.delayedExecutor(UNCLAIMED_LIFETIME.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                        .execute(() -> stopIfUnclaimed(attempt));
            }
        }
        mailbox.claimed |= claim;
        return mailbox;
    }

    private void stopIfUnclaimed(UUID attempt) {
        synchronized (this) {
            Mailbox mailbox = mailboxes.get(attempt);
            if (mailbox == null || mailbox.claimed) {
                return;
            }
        }
        stop(attempt);
    }

    private synchronized void forget(UUID attempt) {
        mailboxes.remove(attempt);
        ended.add(attempt);
        if (ended.size() > REMEMBERED_ATTEMPTS) {
            ended.removeFirst();
        }
        notifyAll();
    }

    /// The naming node ignores this if it asked for the stop; otherwise it is a reason to try elsewhere.
    static SqlError stopped() {
        return SqlError.of(SqlState.CONNECTION_FAILURE, "a node stopped its share of the query");
    }

    /// Stops all attempts, and waits a little for their tasks to end.
    @Override
    public void close() {
        List<UUID> attempts;
        synchronized (this) {
            closed = true;
            attempts = List.copyOf(mailboxes.keySet());
        }
        attempts.forEach(this::stop);
        long deadline = System.nanoTime() + SHUTDOWN_WAIT.toNanos();
        synchronized (this) {
            try {
                while (!mailboxes.isEmpty() && deadline - System.nanoTime() > 0) {
                    TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
            if (!mailboxes.isEmpty()) {
                LOG.warn("{} queries were still running at shutdown", mailboxes.size());
            }
        }
    }
}
