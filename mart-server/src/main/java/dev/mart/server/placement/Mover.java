package dev.mart.server.placement;

import dev.mart.common.catalog.Placement;
import dev.mart.common.error.SqlError;
import dev.mart.common.message.Peer;
import dev.mart.common.message.SegmentId;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.catalog.Member;
import dev.mart.server.leader.Retention;
import dev.mart.server.leader.Term;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Moves fragments until the placement is balanced over the workers that can be relied on. That is how a new worker
/// gets its share, a draining one gives its share up, and the copies of a lost one are made again.
///
/// A fragment is copied first and changes hands after, so reads and writes go on. What is written in between reaches
/// the new owner as any missed segment does, and the old copies stay until it has.
public final class Mover {
    private static final Logger LOG = LoggerFactory.getLogger(Mover.class);

    private final Term term;
    private final Duration grace;
    private volatile Map<UUID, SqlError> obstacles = Map.of();

    /// `grace` is how long a worker may be away before its fragments go to others.
    public Mover(Term term, Duration grace) {
        this.term = term;
        this.grace = grace;
    }

    /// The placement that the cluster is moving to.
    Placement target(ClusterState state) {
        List<UUID> reliable = state.roster().storingWorkers().stream()
                .filter(worker -> term.presence().absence(worker).compareTo(grace) <= 0)
                .toList();
        return Balancer.balance(state.placement(), reliable, state.identity().replicas());
    }

    /// Why a worker could not take its copies in the last round.
    Optional<SqlError> obstacle(UUID worker) {
        return Optional.ofNullable(obstacles.get(worker));
    }

    /// Makes the moves that can be made now. If some fail, it makes the others and then throws.
    public void move() {
        ClusterState state = term.state();
        Placement target = target(state);
        SqlError failure = null;
        Map<UUID, SqlError> met = new HashMap<>();
        Set<UUID> lackingDimensions = new HashSet<>(state.roster().storingWorkers());
        for (Peer joiner : term.liveMembers(member -> member.state() == Member.State.JOINING)) {
            try (Retention.Pin pin = term.retention().pin()) {
                copy(Inventory.ofDimensions(pin.state().catalog()), joiner, met);
                lackingDimensions.remove(joiner.id());
            } catch (SqlError e) {
                failure = e;
            }
        }
        for (int fragment = 0; fragment < target.fragments(); fragment++) {
            if (!term.state().roster().members().equals(state.roster().members())) {
                return; // The target is out of date.
            }
            try {
                move(fragment, state.placement().owners(fragment), target.owners(fragment), met);
            } catch (SqlError e) {
                failure = e;
            }
        }
        obstacles = met;
        state.roster().members().stream()
                .filter(member -> !lackingDimensions.contains(member.id()))
                .forEach(member -> finish(member, target));
        if (failure != null) {
            throw failure;
        }
    }

    private void move(int fragment, List<UUID> from, List<UUID> to, Map<UUID, SqlError> met) {
        Map<UUID, Peer> live = term.presence().live();
        boolean possible = to.stream().anyMatch(live::containsKey)
                && to.stream().allMatch(owner -> from.contains(owner) || live.containsKey(owner));
        if (from.equals(to) || !possible) {
            return;
        }
        try (Retention.Pin pin = term.retention().pin()) {
            List<SegmentId> segments = Inventory.ofFragment(pin.state().catalog(), fragment);
            to.stream().map(live::get).filter(Objects::nonNull).forEach(owner -> copy(segments, owner, met));
        }
        term.store()
                .commit(state -> state.placement().owners(fragment).equals(from)
                                && state.roster().storingWorkers().containsAll(to)
                        ? state.with(state.roster().withOwners(fragment, to))
                        : state);
    }

    private void copy(List<SegmentId> segments, Peer worker, Map<UUID, SqlError> met) {
        try {
            term.copy(segments, worker, term.sources());
        } catch (SqlError e) {
            met.put(worker.id(), e);
            throw e;
        }
    }

    /// Ends a worker's joining or draining, if it is complete.
    private void finish(Member member, Placement target) {
        List<Integer> owned = term.state().placement().fragmentsOf(member.id());
        if (member.state() == Member.State.JOINING && owned.containsAll(target.fragmentsOf(member.id()))) {

            advance(member, Member.State.ACTIVE);
        } else if (member.state() == Member.State.DRAINING && owned.isEmpty() && isDispensable(member.id())) {
            advance(member, Member.State.REMOVED);
        }
    }

    /// Whether the workers that stay have the required copies of all that it may hold. Later writes see to that
    /// themselves.
    private boolean isDispensable(UUID worker) {
        ClusterState state = term.state();
        Inventory inventory = Inventory.take(term);
        List<UUID> staying = state.roster().storingWorkers();
        boolean listed = inventory.byNode().containsKey(worker);
        return Inventory.ofAll(state)
                .filter(segment -> !listed || inventory.of(worker).contains(segment))
                .allMatch(segment -> inventory.copies(segment, staying) >= state.requiredCopies());
    }

    private void advance(Member member, Member.State next) {
        term.store()
                .commit(state -> state.roster().members().contains(member)
                        ? state.with(state.roster().with(member.in(next)))
                        : state);
        LOG.info("Worker {} is now {}", member.address(), next);
    }
}
