package dev.mart.server.scheduler;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.OperatorProfile;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Request;
import dev.mart.common.rpc.Calls;
import dev.mart.common.rpc.RpcClient;
import dev.mart.engine.flow.Sink;
import dev.mart.node.Worker;
import dev.mart.node.query.QueryRun;
import dev.mart.node.query.StagedPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// One try at a query, on one choice of replicas: one request to each worker, and the last stage on this thread.
final class Attempt {
    /// How long stopped workers are given to report. They give back what they hold whether or not anyone waits.
    private static final Duration STOP_TIME = Duration.ofSeconds(2);

    private final RpcClient client;
    private final Request.RunQuery request;
    private final QueryRun local;
    private final JoinRowLimit joinLimit;
    private final Map<Peer, CompletableFuture<?>> reports = new ConcurrentHashMap<>();
    private final Map<Peer, List<OperatorProfile>> profiles = new ConcurrentHashMap<>();
    private final Set<Peer> stopped = ConcurrentHashMap.newKeySet();
    private final Set<UUID> unreachable = ConcurrentHashMap.newKeySet();
    private final Map<SqlError, UUID> reporters = new ConcurrentHashMap<>();
    private volatile @Nullable SqlError breach;

    Attempt(Worker node, Request.RunQuery request, StagedPlan plan, JoinRowLimit joinLimit) {
        this.request = request;
        this.joinLimit = joinLimit;
        client = node.client();
        local = node.open(request, plan);
    }

    /// Returns, or throws, only when the tasks have ended everywhere. Gives the profiles merged over all nodes.
    List<OperatorProfile> run(Sink sink) {
        try (local) {
            request.readers().stream()
                    .filter(node -> node != Request.RunQuery.NAMING_NODE)
                    .forEach(node -> start(request.nodes().get(node)));
            local.run(() -> sink);
        } finally {
            stopWorkers();
        }
        List<OperatorProfile> merged = mergedProfiles();
        // A query that ends between two polls must not slip through.
        checkJoins(merged);
        SqlError late = breach;
        if (late != null) {
            throw late;
        }
        return merged;
    }

    void cancel(SqlError reason) {
        local.cancel(reason);
        // The thread that runs the query may be waiting for its client, and the workers should not.
        sendStops();
    }

    /// Asks the workers how far their joins are, and stops the query if one has made too many rows.
    void pollJoins() {
        checkJoins(mergedProfiles());
        reports.forEach((worker, report) -> {
            if (!report.isDone()) {
                var _ = client.call(worker, new Request.GetProgress(request.attempt()))
                        .thenAccept(progress -> {
                            if (!progress.operators().isEmpty() && !report.isDone()) {
                                profiles.put(worker, progress.operators());
                                checkJoins(mergedProfiles());
                            }
                        });
            }
        });
    }

    Set<UUID> unreachable() {
        return unreachable;
    }

    /// The worker whose task raised `failure`, if any did.
    Optional<UUID> reporterOf(SqlError failure) {
        return Optional.ofNullable(reporters.get(failure));
    }

    boolean brokeJoinLimit(SqlError failure) {
        return failure.equals(breach);
    }

    private void start(Peer worker) {
        CompletableFuture<?> handled = new CompletableFuture<>();
        reports.put(worker, handled);
        var _ = client.callWithoutTimeout(worker, request).whenComplete((report, failure) -> {
            if (failure == null) {
                profiles.put(worker, report.operators());
            } else if (Calls.errorOf(failure).state() == SqlState.CONNECTION_FAILURE) {
                unreachable.add(worker.id());
            }
            // Before the rows are delivered, so that the query does not end and find this worker still to be stopped.
            handled.complete(null);
            if (failure != null) {
                cancel(Calls.errorOf(failure));
            } else if (report.failure() != null) {
                SqlError error = report.failure().toError();
                reporters.put(error, worker.id());
                cancel(error);
            } else if (report.lastDelivery() != null) {
                local.deliver(report.lastDelivery());
            }
        });
    }

    private void sendStops() {
        reports.forEach((worker, report) -> {
            if (!report.isDone() && stopped.add(worker)) {
                var _ = client.call(worker, new Request.StopQuery(request.attempt()));
            }
        });
    }

    private void stopWorkers() {
        sendStops();
        CompletableFuture<?> all = CompletableFuture.allOf(reports.values().toArray(CompletableFuture[]::new));
        all.completeOnTimeout(null, STOP_TIME.toMillis(), TimeUnit.MILLISECONDS).join();
    }

    private void checkJoins(List<OperatorProfile> merged) {
        joinLimit.breach(merged).ifPresent(error -> {
            synchronized (this) {
                if (breach != null) {
                    return;
                }
                breach = error;
            }
            cancel(error);
        });
    }

    private List<OperatorProfile> mergedProfiles() {
        List<OperatorProfile> merged = new ArrayList<>(local.profiles());
        for (List<OperatorProfile> ofWorker : profiles.values()) {
            for (int number = 0; number < merged.size(); number++) {
                merged.set(number, merged.get(number).merge(ofWorker.get(number)));
            }
        }
        return merged;
    }
}
