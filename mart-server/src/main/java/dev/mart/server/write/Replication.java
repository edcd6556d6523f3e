package dev.mart.server.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.Part;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Leadership;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.common.rpc.Calls;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.catalog.Member;
import dev.mart.server.leader.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/// Sends one part's segments to the nodes that are to hold them, and keeps track of which have synced them.
///
/// A worker that fails is passed over. Before the commit, others copy what it should have held.
final class Replication {
    /// A dimension part up to this size goes straight to every worker. A larger one spreads from worker to worker.
    private static final long DIRECT_PUSH_BYTES = 1 << 20;

    /// Segments leave as soon as they make a message this large. Those that wait through a young collection or two
    /// would stay in the heap long after they are stored, and so make it grow with the load.
    private static final long ROUND_BYTES = 2 << 20;
    /// Enough to keep the disks busy while the next segments are encoded.
    private static final int MAX_ROUNDS_IN_FLIGHT =
            Math.max(3, Runtime.getRuntime().availableProcessors());

    /// The messages that one [#send] made, and the size of their segments.
    private record Round(Map<Peer, CompletableFuture<?>> calls, long bytes) {}

    private final Term term;
    private final boolean dimension;
    /// For each fragment with segments, the nodes that have been sent all of them and have failed none.
    private final Map<Integer, Set<Peer>> holders = new HashMap<>();
    private final Map<Peer, SqlError> failures = new LinkedHashMap<>();
    private final Queue<Round> inFlight = new ArrayDeque<>();
    private final List<SegmentData> unsent = new ArrayList<>();
    private long unsentBytes;
    private final AtomicLong heldBytes = new AtomicLong();

    Replication(Term term, boolean dimension) {
        this.term = term;
        this.dimension = dimension;
    }

    /// Waits only if a message is full while too many before it are still being stored, which bounds the memory.
    void add(SegmentData segment) {
        unsent.add(segment);
        unsentBytes += segment.bytes();
        heldBytes.addAndGet(segment.bytes());
        if (unsentBytes >= ROUND_BYTES) {
            send(false);
        }
    }

    /// Returns once every segment is on the disk of some node. With `last`, no more will follow.
    void flush(boolean last) {
        send(last);
        awaitSynced(0);
    }

    /// The size of the segments that are waiting or on their way. This alone may be called by any thread.
    long heldBytes() {
        return heldBytes.get();
    }

    private void send(boolean last) {
        awaitSynced(MAX_ROUNDS_IN_FLIGHT - 1);
        boolean small = last && unsentBytes <= DIRECT_PUSH_BYTES;
        List<Peer> live = usableWorkers();
        ListMultimap<Peer, SegmentData> byNode = ArrayListMultimap.create();
        for (SegmentData segment : unsent) {
            holders.computeIfAbsent(segment.id().fragment(), fragment -> firstHolders(fragment, live, small))
                    .forEach(node -> byNode.put(node, segment));
        }
        Leadership leader = term.leadership();
        Map<Peer, CompletableFuture<?>> calls = new HashMap<>();
        Multimaps.asMap(byNode)
                .forEach((node, share) -> calls.put(node, term.call(node, new Request.StoreSegments(leader, share))));
        inFlight.add(new Round(calls, unsentBytes));
        unsent.clear();
        unsentBytes = 0;
    }

    /// Waits until at most `rounds` are in flight, and takes note of all that have ended.
    private void awaitSynced(int rounds) {
        while (inFlight.size() > rounds
                || (!inFlight.isEmpty()
                        && inFlight.element().calls().values().stream().allMatch(CompletableFuture::isDone))) {
            Round round = inFlight.remove();
            round.calls().forEach((node, call) -> attempt(node, () -> Calls.await(call)));
            heldBytes.addAndGet(-round.bytes());
        }
        if (holders.values().stream().anyMatch(Set::isEmpty)) {
            throw tooFewWorkers();
        }
    }

    /// Whether `state` lets the part be acknowledged with the copies that it has.
    boolean isDurable(ClusterState state) {
        return holders.values().stream().allMatch(nodes -> missingCopies(nodes, state) <= 0);
    }

    /// Has workers copy the part until it is durable, or fails. A dimension's part also goes to every live worker.
    void complete(Part part) {
        if (dimension) {
            spread(SegmentId.of(part, 0));
        }
        ClusterState state = term.state();
        holders.forEach((fragment, nodes) -> {
            for (Peer worker : dimension ? List.<Peer>of() : inOrderOfPreference(fragment, usableWorkers())) {
                if (missingCopies(nodes, state) > 0
                        && !nodes.contains(worker)
                        && attempt(worker, () -> term.copy(SegmentId.of(part, fragment), worker, term.sources()))) {
                    nodes.add(worker);
                }
            }
        });
        if (!isDurable(state)) {
            throw tooFewWorkers();
        }
    }

    /// In each round, every worker that has the segments passes them to one that lacks them.
    private void spread(List<SegmentId> segments) {
        Set<Peer> nodes = requireNonNull(holders.get(0));
        Queue<Peer> lacking = new ArrayDeque<>(usableWorkers());
        lacking.removeAll(nodes);
        while (!lacking.isEmpty()) {
            List<Peer> givers =
                    nodes.stream().filter(node -> !node.equals(term.self())).toList();
            Map<Peer, CompletableFuture<?>> round = new HashMap<>();
            for (int i = 0; i < Math.max(1, givers.size()) && !lacking.isEmpty(); i++) {
                List<Peer> sources = new ArrayList<>(givers);
                Collections.rotate(sources, -i);
                sources.add(term.self());
                Peer taker = lacking.remove();
                round.put(
                        taker,
                        CompletableFuture.runAsync(
                                () -> term.copy(segments, taker, sources), Thread::startVirtualThread));
            }
            round.forEach((taker, copy) -> {
                if (attempt(taker, () -> Calls.await(copy))) {
                    nodes.add(taker);
                }
            });
        }
    }

    private Set<Peer> firstHolders(int fragment, List<Peer> live, boolean small) {
        Set<Peer> nodes = new LinkedHashSet<>();
        if (dimension) {
            nodes.add(term.self());
            nodes.addAll(
                    small || live.isEmpty()
                            ? live
                            : List.of(live.get(ThreadLocalRandom.current().nextInt(live.size()))));
            return nodes;
        }
        int copies = Math.max(1, term.state().requiredCopies());
        if (live.size() < copies) {
            throw tooFewWorkers();
        }
        nodes.addAll(inOrderOfPreference(fragment, live).subList(0, copies));
        return nodes;
    }

    /// The fragment's owners, then those that may stand in for them. Each fragment starts at another stand-in.
    private List<Peer> inOrderOfPreference(int fragment, List<Peer> workers) {
        List<UUID> owners = term.state().placement().owners(fragment);
        List<Peer> ordered = new ArrayList<>(workers);
        Collections.rotate(ordered, fragment);
        ordered.sort(Comparator.comparing(worker -> !owners.contains(worker.id())));
        return ordered;
    }

    private List<Peer> usableWorkers() {
        return term.liveMembers(Member::stores).stream()
                .filter(worker -> !failures.containsKey(worker))
                .toList();
    }

    private static long missingCopies(Set<Peer> nodes, ClusterState state) {
        List<UUID> storing = state.roster().storingWorkers();
        return state.requiredCopies()
                - nodes.stream()
                        .map(Peer::id)
                        .distinct()
                        .filter(storing::contains)
                        .count();
    }

    @CanIgnoreReturnValue
    private boolean attempt(Peer node, Runnable call) {
        try {
            call.run();
            return true;
        } catch (SqlError failure) {
            if (node.equals(term.self()) || failure.state() == SqlState.QUERY_CANCELED) {
                throw failure;
            }
            failures.put(node, failure);
            holders.values().forEach(nodes -> nodes.remove(node));
            return false;
        }
    }

    private SqlError tooFewWorkers() {
        // Workers also turn away a leader that was replaced, which is then the real reason.
        term.store().fence();
        ClusterState state = term.state();
        Set<UUID> down = new LinkedHashSet<>(state.roster().storingWorkers());
        term.liveMembers(Member::stores).forEach(worker -> down.remove(worker.id()));
        List<String> reasons = new ArrayList<>();
        if (!down.isEmpty()) {
            reasons.add("Not running: " + state.roster().describe(down) + ".");
        }
        failures.forEach(
                (node, failure) -> reasons.add("Worker " + node.address() + " failed: " + failure.getMessage() + "."));
        boolean diskFull = failures.values().stream().anyMatch(failure -> failure.state() == SqlState.DISK_FULL);
        return SqlError.of(
                        diskFull ? SqlState.DISK_FULL : SqlState.INSUFFICIENT_RESOURCES,
                        "too few workers can store this write, which needs %d",
                        Math.max(1, state.requiredCopies()))
                .detail(reasons.isEmpty() ? "No worker has been added to the cluster." : String.join(" ", reasons))
                .hint("Start or add a worker, or remove one that is gone for good.");
    }
}
