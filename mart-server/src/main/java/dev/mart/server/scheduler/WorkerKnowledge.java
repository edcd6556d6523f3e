package dev.mart.server.scheduler;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentId;
import dev.mart.common.message.TableVersion;
import dev.mart.common.rpc.RpcClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/// What the scheduler has learnt of the workers. It only guides the choice of replicas, so it may be out of date.
final class WorkerKnowledge {
    /// A worker that takes longer than this to say what it holds is not one to prefer.
    private static final Duration ANSWER_TIME = Duration.ofSeconds(1);
    private static final int REMEMBERED_HOLDINGS = 10_000;

    private record Holding(UUID worker, UUID table) {}

    private final RpcClient client;
    private final Cache<Holding, TableVersion> held = Caffeine.newBuilder()
            .maximumSize(REMEMBERED_HOLDINGS)
            .executor(Runnable::run)
            .build();
    /// The workers that could not be reached, and the latest check on each. ZooKeeper may take a while to agree.
    private final Map<UUID, CompletableFuture<?>> suspects = new ConcurrentHashMap<>();
    private final Multiset<UUID> fragmentsBeingRead = ConcurrentHashMultiset.create();

    WorkerKnowledge(RpcClient client) {
        this.client = client;
    }

    /// Those of `workers` that hold all the `dimensions`. It asks the ones that are not known to.
    Set<UUID> holders(List<Peer> workers, List<TableVersion> dimensions) {
        Map<UUID, CompletableFuture<Boolean>> answers = new HashMap<>();
        for (Peer worker : workers) {
            List<TableVersion> unknown = dimensions.stream()
                    .filter(table -> !table.equals(held.getIfPresent(new Holding(worker.id(), table.id()))))
                    .toList();
            answers.put(
                    worker.id(),
                    unknown.isEmpty() ? CompletableFuture.completedFuture(true) : askIfHolds(worker, unknown));
        }
        answers.values().removeIf(holds -> !holds.join());
        return answers.keySet();
    }

    void suspect(UUID worker) {
        suspects.putIfAbsent(worker, CompletableFuture.completedFuture(null));
    }

    Set<UUID> suspects() {
        return Set.copyOf(suspects.keySet());
    }

    boolean isSuspect(UUID worker) {
        return suspects.containsKey(worker);
    }

    /// Asks the suspects among the `live` workers for a sign of life, without waiting for it.
    void checkSuspects(List<Peer> live) {
        if (suspects.isEmpty()) {
            return;
        }
        suspects.keySet().retainAll(Lists.transform(live, Peer::id));
        for (Peer worker : live) {
            CompletableFuture<?> latest = suspects.get(worker.id());
            CompletableFuture<?> check = new CompletableFuture<>();
            if (latest != null && latest.isDone() && suspects.replace(worker.id(), latest, check)) {
                var _ = client.call(worker, new Request.GetStatus()).whenComplete((_, failure) -> {
                    if (failure == null) {
                        suspects.remove(worker.id());
                    }
                    check.complete(null);
                });
            }
        }
    }

    int fragmentsBeingRead(UUID worker) {
        return fragmentsBeingRead.count(worker);
    }

    void beginReading(Map<UUID, Integer> fragmentsByWorker) {
        fragmentsByWorker.forEach(fragmentsBeingRead::add);
    }

    void endReading(Map<UUID, Integer> fragmentsByWorker) {
        fragmentsByWorker.forEach(fragmentsBeingRead::remove);
    }

    private CompletableFuture<Boolean> askIfHolds(Peer worker, List<TableVersion> dimensions) {
        if (isSuspect(worker.id())) {
            return CompletableFuture.completedFuture(false);
        }
        List<SegmentId> ids =
                dimensions.stream().flatMap(table -> table.segments(0).stream()).toList();
        return client.call(worker, new Request.FindMissing(ids), ANSWER_TIME).handle((missing, failure) -> {
            if (failure != null || !missing.ids().isEmpty()) {
                return false;
            }
            dimensions.forEach(table -> held.put(new Holding(worker.id(), table.id()), table));
            return true;
        });
    }
}
