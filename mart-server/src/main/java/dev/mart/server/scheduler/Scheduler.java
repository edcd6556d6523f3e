package dev.mart.server.scheduler;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.message.Peer;
import dev.mart.common.plan.PlanNode;
import dev.mart.node.Worker;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs plans on the cluster.
public final class Scheduler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);
    private static final Duration JOIN_POLL_INTERVAL = Duration.ofMillis(200);
    /// Counted in encoded bytes; the plans that these keep alive are some ten times larger.
    private static final long PLAN_CACHE_BYTES = 2 << 20;

    final Worker node;
    final Peer self;
    final Supplier<Topology> topology;
    final WorkerKnowledge knowledge;
    /// The attempts that `join.grid.maxrow` applies to.
    final Set<Attempt> watched = ConcurrentHashMap.newKeySet();

    /// Keyed by identity: the planner gives the same object each time that it reuses a plan.
    private final Cache<PlanNode, PreparedPlan> plans = Caffeine.newBuilder()
            .weakKeys()
            .maximumWeight(PLAN_CACHE_BYTES)
            .executor(Runnable::run)
            .<PlanNode, PreparedPlan>weigher((_, plan) -> plan.staged().encoded().length)
            .build();
    /// A platform thread, which a runaway join cannot keep from its processor.
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("mart-join-limit").factory());

    /// @param node the naming node's embedded worker
    /// @param self where workers reach `node`
    /// @param topology read for each attempt at each query, so it should be cheap
    public Scheduler(Worker node, Peer self, Supplier<Topology> topology) {
        this.node = node;
        this.self = self;
        this.topology = topology;
        knowledge = new WorkerKnowledge(node.client());
        long interval = JOIN_POLL_INTERVAL.toMillis();
        var _ = poller.scheduleWithFixedDelay(this::pollJoins, interval, interval, TimeUnit.MILLISECONDS);
    }

    /// Nothing happens until the execution is run.
    public Execution prepare(Catalog catalog, Query query) {
        PreparedPlan plan = plans.getIfPresent(query.plan());
        if (plan == null) {
            plan = PreparedPlan.of(query.plan());
            if (plan.staged().needsWorkers()) {
                plans.put(query.plan(), plan);
            }
        }
        return new Execution(this, catalog, query, plan);
    }

    private void pollJoins() {
        for (Attempt attempt : watched) {
            try {
                attempt.pollJoins();
            } catch (RuntimeException | OutOfMemoryError e) {
                LOG.error("Could not check the joins of a query", e);
            }
        }
    }

    @Override
    public void close() {
        poller.shutdownNow();
    }
}
