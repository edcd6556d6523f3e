package dev.mart.server.scheduler;

import dev.mart.common.message.Leadership;
import dev.mart.common.message.Peer;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/// The cluster as the leader sees it at one moment.
///
/// @param owners for each fragment, the workers that hold it, the usual reader first
/// @param workers every worker, live or not, at its last known address
public record Topology(Leadership leader, List<List<UUID>> owners, List<Peer> workers, Set<UUID> live) {
    List<Peer> liveWorkers() {
        return workers.stream().filter(worker -> live.contains(worker.id())).toList();
    }
}
