package dev.mart.server.leader;

import com.google.common.collect.Lists;
import dev.mart.common.message.Leadership;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentId;
import dev.mart.common.rpc.Calls;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.node.Worker;
import dev.mart.server.catalog.CatalogStore;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.catalog.Member;
import dev.mart.server.scheduler.Scheduler;
import dev.mart.server.scheduler.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.curator.framework.CuratorFramework;

/// One spell of leadership. Transactions and background work belong to a term, and fail once it has ended.
public final class Term implements AutoCloseable {
    /// Keeps one request's work short beside its timeout.
    private static final int SEGMENTS_PER_COPY = 256;

    private final CatalogStore store;
    private final Worker node;
    private final Peer self;
    private final MemoryBudget memory;
    private final Leadership atElection;
    private final Presence presence;
    private final Retention retention;
    private final Scheduler scheduler;

    /// @param node the naming node's embedded worker, which others reach at `self`
    /// @param memory what writes draw on
    public Term(CuratorFramework zooKeeper, CatalogStore store, Worker node, Peer self, MemoryBudget memory) {
        this.store = store;
        this.node = node;
        this.self = self;
        this.memory = memory;
        atElection = Leadership.begin(
                store.state().identity().id(), store.epoch(), store.state().version());
        Calls.await(node.call(new Request.Announce(atElection)));
        retention = new Retention(store::state);
        presence = new Presence(zooKeeper, store, node.client(), atElection);
        presence.start();
        scheduler = new Scheduler(node, self, this::topology);
    }

    public CatalogStore store() {
        return store;
    }

    public ClusterState state() {
        return store.state();
    }

    public Presence presence() {
        return presence;
    }

    public Retention retention() {
        return retention;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public MemoryBudget memory() {
        return memory;
    }

    /// The least memory that any node has for dimensions.
    public long dimensionBytes() {
        return presence.dimensionBytes(state().roster().storingWorkers()).reduce(node.dimensionBytes(), Math::min);
    }

    public Worker node() {
        return node;
    }

    public Peer self() {
        return self;
    }

    /// The authority for a request made now.
    public Leadership leadership() {
        return atElection.at(state().version());
    }

    /// The live members that `include` accepts, in the order in which they were added.
    public List<Peer> liveMembers(Predicate<Member> include) {
        Map<UUID, Peer> live = presence.live();
        return state().roster().members().stream()
                .filter(include)
                .map(member -> live.get(member.id()))
                .filter(Objects::nonNull)
                .toList();
    }

    /// Every node that may have a segment: the live members in random order, to share the work, and last this node.
    public List<Peer> sources() {
        List<Peer> sources = new ArrayList<>(liveMembers(_ -> true));
        Collections.shuffle(sources);
        sources.add(self);
        return sources;
    }

    /// Calls a worker, or this node's own.
    public <R extends Reply> CompletableFuture<R> call(Peer peer, Request<R> request) {
        return peer.equals(self) ? node.call(request) : node.client().call(peer, request);
    }

    /// Returns once `target` has synced all of `segments`. It takes those that it lacks from the first of `sources`
    /// that has them.
    public void copy(List<SegmentId> segments, Peer target, List<Peer> sources) {
        List<Peer> others =
                sources.stream().filter(source -> !source.equals(target)).toList();
        for (List<SegmentId> some : Lists.partition(segments, SEGMENTS_PER_COPY)) {
            Calls.await(call(target, new Request.EnsureSegments(leadership(), List.copyOf(some), others)));
        }
    }

    /// Tells every node the newest catalog version, and finds out which workers still answer. It never fails.
    public void announce() {
        presence.callAll();
        Calls.await(node.call(new Request.Announce(leadership())).exceptionally(_ -> Reply.DONE));
    }

    private Topology topology() {
        ClusterState state = state();
        List<Peer> workers = state.roster().members().stream()
                .filter(member -> member.state() != Member.State.REMOVED)
                .map(presence::peerOf)
                .toList();
        Set<UUID> live = new HashSet<>(presence.live().keySet());
        live.retainAll(Lists.transform(workers, Peer::id));
        return new Topology(atElection.at(state.version()), state.placement().owners(), workers, live);
    }

    @Override
    public void close() {
        store.close();
        presence.close();
        scheduler.close();
    }
}
