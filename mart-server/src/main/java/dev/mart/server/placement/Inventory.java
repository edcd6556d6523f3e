package dev.mart.server.placement;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Placement;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentId;
import dev.mart.common.rpc.Calls;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.catalog.Member;
import dev.mart.server.leader.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Which segments each live node held when it was asked. A node that did not answer is left out.
public final class Inventory {
    private final Map<UUID, Set<SegmentId>> segments = new HashMap<>();
    private final List<Peer> nodes = new ArrayList<>();

    private Inventory() {}

    /// The live workers that have not been removed, and the naming node.
    static List<Peer> holders(Term term) {
        return Stream.concat(
                        term.liveMembers(member -> member.state() != Member.State.REMOVED).stream(),
                        Stream.of(term.self()))
                .toList();
    }

    /// Asks all [#holders].
    public static Inventory take(Term term) {
        Map<Peer, CompletableFuture<Reply.SegmentIds>> calls = new LinkedHashMap<>();
        for (Peer node : holders(term)) {
            calls.put(node, term.call(node, new Request.ListSegments(term.leadership())));
        }
        Inventory inventory = new Inventory();
        calls.forEach((node, call) -> {
            Reply.SegmentIds listed = Calls.await(call.handle((reply, _) -> Optional.ofNullable(reply)))
                    .orElse(null);
            if (listed != null) {
                inventory.nodes.add(node);
                inventory.segments.put(node.id(), new HashSet<>(listed.ids()));
            }
        });
        return inventory;
    }

    /// The segments of all dimensions.
    static List<SegmentId> ofDimensions(Catalog catalog) {
        return segmentsOf(catalog, true, 0);
    }

    /// The segments that all fact tables have in one fragment.
    static List<SegmentId> ofFragment(Catalog catalog, int fragment) {
        return segmentsOf(catalog, false, fragment);
    }

    static Stream<SegmentId> ofAll(ClusterState state) {
        Stream<SegmentId> facts = IntStream.range(0, state.placement().fragments())
                .boxed()
                .flatMap(fragment -> ofFragment(state.catalog(), fragment).stream());
        return Stream.concat(ofDimensions(state.catalog()).stream(), facts);
    }

    /// The segments that `placement` gives a node: those of the dimensions, and of the fragments that it owns.
    static List<SegmentId> dueTo(UUID node, Catalog catalog, Placement placement) {
        List<SegmentId> due = new ArrayList<>(ofDimensions(catalog));
        placement.fragmentsOf(node).forEach(fragment -> due.addAll(ofFragment(catalog, fragment)));
        return due;
    }

    private static List<SegmentId> segmentsOf(Catalog catalog, boolean dimensions, int fragment) {
        return catalog.tables().stream()
                .filter(table -> table.definition().dimension() == dimensions)
                .flatMap(table -> SegmentId.of(table.parts(), fragment).stream())
                .toList();
    }

    public Map<UUID, Set<SegmentId>> byNode() {
        return Collections.unmodifiableMap(segments);
    }

    List<Peer> nodes() {
        return nodes;
    }

    Set<SegmentId> of(UUID node) {
        return segments.getOrDefault(node, Set.of());
    }

    /// How many of `workers` hold the segment.
    long copies(SegmentId segment, Collection<UUID> workers) {
        return workers.stream().filter(worker -> of(worker).contains(segment)).count();
    }

    boolean isHeld(SegmentId segment) {
        return copies(segment, segments.keySet()) > 0;
    }

    /// Whether the segment needs no copy beyond those of `owners`.
    boolean isSettled(SegmentId segment, List<UUID> owners, ClusterState state) {
        List<UUID> storing = owners.stream()
                .filter(state.roster().storingWorkers()::contains)
                .toList();
        return !storing.isEmpty()
                && storing.size() >= state.requiredCopies()
                && copies(segment, owners) == owners.size();
    }
}
