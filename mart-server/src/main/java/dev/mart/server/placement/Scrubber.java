package dev.mart.server.placement;

import com.google.common.base.Stopwatch;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentId;
import dev.mart.common.rpc.Calls;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.leader.Term;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/// Has each node read all that it holds, slowly, and repair what is damaged. Queries read only one copy of a fragment
/// and only some of its columns, so damage elsewhere would otherwise stay hidden until the last sound copy was lost.
///
/// A node's pass begins when the leader finds it live, since a crash is the likeliest cause of damage, and daily after.
public final class Scrubber {
    private static final Duration BETWEEN_PASSES = Duration.ofDays(1);
    private static final int SEGMENTS_PER_STEP = 1024;

    private final Term term;
    private final Map<Peer, Pass> passes = new HashMap<>();

    private record Pass(Deque<SegmentId> unchecked, Stopwatch age) {
        boolean isDueAgain() {
            return unchecked.isEmpty() && age.elapsed().compareTo(BETWEEN_PASSES) > 0;
        }
    }

    public Scrubber(Term term) {
        this.term = term;
    }

    /// Takes one step on each node. If some fail, it takes the others and then throws.
    public void scrub() {
        List<Peer> nodes = Inventory.holders(term);
        passes.keySet().retainAll(nodes);
        passes.values().removeIf(Pass::isDueAgain);
        Set<UUID> live = term.presence().live().keySet();
        if (!term.state().placement().owners().stream().allMatch(live::containsAll)) {
            return; // The sound copy of what is found damaged might be out of reach.
        }
        Calls.await(CompletableFuture.allOf(nodes.stream()
                .map(node ->
                        step(node, passes.computeIfAbsent(node, this::begin).unchecked()))
                .toArray(CompletableFuture[]::new)));
    }

    private Pass begin(Peer node) {
        ClusterState state = term.state();
        List<SegmentId> due = Inventory.dueTo(node.id(), state.catalog(), state.placement());
        return new Pass(new ArrayDeque<>(due), Stopwatch.createStarted());
    }

    private CompletableFuture<?> step(Peer node, Deque<SegmentId> unchecked) {
        List<SegmentId> next = unchecked.stream().limit(SEGMENTS_PER_STEP).toList();
        if (next.isEmpty()) {
            return CompletableFuture.completedFuture(Reply.DONE);
        }
        return term.call(node, new Request.Scrub(term.leadership(), next, term.sources()))
                .thenAccept(left -> {
                    for (int checked = next.size() - left.ids().size(); checked > 0; checked--) {
                        unchecked.removeFirst();
                    }
                });
    }
}
