package dev.mart.server.placement;

import com.google.common.net.HostAndPort;
import dev.mart.common.catalog.Placement;
import dev.mart.common.catalog.Table;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.NodeStatus;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.rpc.Calls;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.catalog.Member;
import dev.mart.server.catalog.Roster;
import dev.mart.server.leader.Retention;
import dev.mart.server.leader.Term;
import dev.mart.server.leader.Waiting;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Adds workers to the cluster and takes them out. These only record the wish; the [Mover] carries it out.
public final class Membership {
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(5);
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

    private final Term term;
    private final Mover mover;
    private final Runnable wakeMover;

    public Membership(Term term, Mover mover, Runnable wakeMover) {
        this.term = term;
        this.mover = mover;
        this.wakeMover = wakeMover;
    }

    /// Adds the workers that ask to join, unless they have been members before.
    public void admitJoiners() {
        for (Peer joiner : term.presence().joiners()) {
            if (term.state().roster().member(joiner.id()).isEmpty()) {
                admit(joiner);
            }
        }
    }

    /// Adds the worker that listens at `address`. That does nothing to a member, except to call off its draining.
    public NodeInfo add(HostAndPort address) {
        Peer worker = Calls.await(term.node()
                .client()
                .identify(address.getHost(), address.getPort())
                .orTimeout(ANSWER_TIMEOUT.toSeconds(), TimeUnit.SECONDS));
        NodeStatus status =
                Calls.await(term.call(worker, new Request.GetStatus())).status();
        if (status.cluster() != null
                && !status.cluster().equals(term.state().identity().id())) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "the worker at %s belongs to another cluster",
                            address)
                    .hint("Start it with an empty data folder.");
        }
        if (!Waiting.until(() -> term.presence().live().containsKey(worker.id()), ANSWER_TIMEOUT)) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "the node at %s is not a worker that this cluster can use",
                            address)
                    .detail(term.presence()
                            .failure(worker.id())
                            .map(SqlError::getMessage)
                            .orElse("It has not announced itself in this cluster's ZooKeeper."));
        }
        admit(term.presence().live().getOrDefault(worker.id(), worker));
        return find(worker.id().toString());
    }

    /// Begins to hand a worker's fragments to the others. It leaves the cluster once they have all its copies. A worker
    /// that is down can be drained too, if the others have what it held.
    public NodeInfo drain(String idOrAddress) {
        NodeInfo node = find(idOrAddress);
        if (!node.live()) {
            requireOtherCopies(node);
        }
        term.store().commit(state -> {
            Member member =
                    state.roster().member(node.id()).filter(Member::stores).orElse(null);
            if (member != null && state.roster().storingWorkers().size() == 1) {
                throw SqlError.of(
                                SqlState.OBJECT_IN_USE,
                                "cannot remove worker %s, which is the last one",
                                node.address())
                        .hint("Add another worker first.");
            }
            return member == null ? state : state.with(state.roster().with(member.in(Member.State.DRAINING)));
        });
        wakeMover.run();
        return nodes().stream()
                .filter(now -> now.id().equals(node.id()))
                .findAny()
                .orElse(node);
    }

    /// The members in the order in which they were added, then the workers that wait to be added.
    public List<NodeInfo> nodes() {
        ClusterState state = term.state();
        Placement target = mover.target(state);
        Map<UUID, Peer> live = term.presence().live();
        Map<UUID, CompletableFuture<Optional<NodeStatus>>> statuses = new HashMap<>();
        live.forEach((id, worker) -> statuses.put(
                id,
                term.node()
                        .client()
                        .call(worker, new Request.GetStatus(), ANSWER_TIMEOUT)
                        .handle((reply, _) -> Optional.ofNullable(reply).map(Reply.Status::status))));
        Map<UUID, Peer> workers = new LinkedHashMap<>();
        state.roster().members().stream()
                .filter(member -> member.state() != Member.State.REMOVED)
                .forEach(member -> workers.put(member.id(), term.presence().peerOf(member)));
        live.forEach(workers::putIfAbsent);
        return workers.values().stream()
                .map(worker -> new NodeInfo(
                        worker.id(),
                        worker.address(),
                        stateOf(state.roster()
                                .member(worker.id())
                                .map(Member::state)
                                .orElse(Member.State.REMOVED)),
                        live.containsKey(worker.id()),
                        state.placement().fragmentsOf(worker.id()).size(),
                        target.fragmentsOf(worker.id()).size(),
                        Optional.ofNullable(statuses.get(worker.id()))
                                .flatMap(Calls::await)
                                .orElse(null),
                        term.presence()
                                .failure(worker.id())
                                .or(() -> mover.obstacle(worker.id()))
                                .map(SqlError::getMessage)
                                .orElse(null)))
                .toList();
    }

    /// The worker with this id or `host:port`. Of several that have had an address, it is the one that is down.
    public NodeInfo find(String idOrAddress) {
        return nodes().stream()
                .filter(node -> node.id().toString().equals(idOrAddress)
                        || node.address().equals(idOrAddress))
                .min(Comparator.comparing(NodeInfo::live))
                .orElseThrow(() -> SqlError.of(SqlState.UNDEFINED_OBJECT, "there is no worker \"%s\"", idOrAddress));
    }

    private static NodeInfo.State stateOf(Member.State state) {
        return switch (state) {
            case JOINING -> NodeInfo.State.JOINING;
            case ACTIVE -> NodeInfo.State.ACTIVE;
            case DRAINING -> NodeInfo.State.DRAINING;
            case REMOVED -> NodeInfo.State.WAITING;
        };
    }

    /// What has no data to copy is settled in the same commit, so a new cluster is balanced as soon as it has workers.
    private void admit(Peer worker) {
        term.store().commit(state -> {
            if (state.roster().storingWorkers().contains(worker.id())) {
                return state;
            }
            List<Table> filled = state.catalog().tables().stream()
                    .filter(table -> !table.parts().isEmpty())
                    .toList();
            Member member = new Member(
                    worker.id(), worker.address(), filled.isEmpty() ? Member.State.ACTIVE : Member.State.JOINING);
            ClusterState joined = state.with(state.roster().with(member));
            boolean hasFacts =
                    filled.stream().anyMatch(table -> !table.definition().dimension());
            return hasFacts ? joined : joined.with(new Roster(joined.roster().members(), mover.target(joined)));
        });
        LOG.info("Worker {} was added", worker);
        wakeMover.run();
    }

    private void requireOtherCopies(NodeInfo node) {
        try (Retention.Pin pin = term.retention().pin()) {
            Inventory inventory = Inventory.take(term);
            long lost = Inventory.ofAll(pin.state())
                    .filter(segment -> !inventory.isHeld(segment))
                    .count();
            if (lost > 0) {
                throw SqlError.of(
                                SqlState.OBJECT_IN_USE,
                                "cannot remove worker %s, which may have the last copy of some data",
                                node.address())
                        .detail(lost + " segments are on no running node.")
                        .hint("Start the workers that are down. If they are lost, drop the tables that can no longer"
                                + " be read.");
            }
        }
    }
}
