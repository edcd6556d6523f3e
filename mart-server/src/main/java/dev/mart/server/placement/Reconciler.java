package dev.mart.server.placement;

import com.google.common.collect.Lists;
import dev.mart.common.error.SqlError;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentId;
import dev.mart.common.rpc.Calls;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.leader.Retention;
import dev.mart.server.leader.Term;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Brings what the nodes hold into line with the catalog: it has them fetch the segments that they missed, and delete
/// those that nothing needs. One thread runs it and the [Mover].
public final class Reconciler {
    /// Even with no sign of a change, it looks this often.
    private static final Duration MAX_IDLE = Duration.ofMinutes(5);
    private static final int DELETES_PER_REQUEST = 10_000;
    private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

    private final Term term;
    private @Nullable Circumstances lastReconciled;

    /// While none of this changes, there is nothing new to fetch or delete.
    private record Circumstances(Set<Long> versionsInUse, long partsReleased, long workerChanges, long idlePeriod) {}

    public Reconciler(Term term) {
        this.term = term;
    }

    /// Does nothing if nothing has changed since it last succeeded.
    public void reconcileIfNeeded() {
        Circumstances now = new Circumstances(
                term.retention().inUse().states().stream()
                        .map(ClusterState::version)
                        .collect(Collectors.toSet()),
                term.retention().partsReleased(),
                term.presence().changes(),
                System.nanoTime() / MAX_IDLE.toNanos());
        if (!now.equals(lastReconciled)) {
            reconcile();
            lastReconciled = now;
        }
    }

    public void reconcile() {
        try {
            catchUp();
        } finally {
            // A full disk, for one, stops the catching up until something is deleted.
            collect();
        }
    }

    private void catchUp() {
        SqlError failure = null;
        try (Retention.Pin pin = term.retention().pin()) {
            ClusterState state = pin.state();
            Inventory inventory = Inventory.take(term);
            for (Peer node : inventory.nodes()) {
                List<SegmentId> missing = Inventory.dueTo(node.id(), state.catalog(), state.placement()).stream()
                        .filter(segment -> !inventory.of(node.id()).contains(segment) && inventory.isHeld(segment))
                        .toList();
                try {
                    term.copy(missing, node, term.sources());
                } catch (SqlError e) {
                    failure = e;
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    /// The order matters. A listed segment was written before the listing, so if any transaction or version needs it,
    /// that shows in what is in use afterwards; and the fence in between proves that no other leader has committed.
    private void collect() {
        Inventory inventory = Inventory.take(term);
        term.store().fence();
        Retention.InUse inUse = term.retention().inUse();
        if (inUse.newest().rolledBack()) {
            return;
        }
        for (Peer node : inventory.nodes()) {
            List<SegmentId> garbage = garbage(node.id(), inventory, inUse);
            for (List<SegmentId> some : Lists.partition(garbage, DELETES_PER_REQUEST)) {
                Calls.await(term.call(node, new Request.DeleteSegments(term.leadership(), List.copyOf(some))));
                LOG.debug("Deleted {} segments from {}", some.size(), node);
            }
        }
        term.store().sweep();
    }

    private static List<SegmentId> garbage(UUID node, Inventory inventory, Retention.InUse inUse) {
        Set<SegmentId> unneeded = new HashSet<>(inventory.of(node));
        unneeded.removeIf(segment -> inUse.uncommittedParts().contains(segment.part()));
        ClusterState newest = inUse.newest();
        for (ClusterState state : inUse.states()) {
            Inventory.dueTo(node, state.catalog(), state.placement()).forEach(unneeded::remove);
            for (int fragment = 0; fragment < state.placement().fragments() && !unneeded.isEmpty(); fragment++) {
                // A stand-in or former owner keeps its copy until every owner has one.
                List<UUID> owners = newest.placement().owners(fragment);
                for (SegmentId segment : Inventory.ofFragment(state.catalog(), fragment)) {
                    if (unneeded.contains(segment)
                            && (owners.contains(node) || !inventory.isSettled(segment, owners, newest))) {
                        unneeded.remove(segment);
                    }
                }
            }
        }
        return List.copyOf(unneeded);
    }
}
