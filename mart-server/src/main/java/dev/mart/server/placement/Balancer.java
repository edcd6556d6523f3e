package dev.mart.server.placement;

import dev.mart.common.catalog.Placement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Shares the fragments evenly among workers, moving as few as it can.
final class Balancer {
    private final Placement current;
    private final List<UUID> workers;
    private final List<List<UUID>> owners = new ArrayList<>();

    private Balancer(Placement current, List<UUID> workers) {
        this.current = current;
        this.workers = workers;
        for (List<UUID> before : current.owners()) {
            owners.add(before.stream().filter(workers::contains).collect(Collectors.toCollection(ArrayList::new)));
        }
    }

    /// Gives each fragment `replicas` of the workers, or all if they are fewer. Any two workers own the same number of
    /// fragments, and come first for the same number, give or take one. A balanced placement is returned as it is.
    static Placement balance(Placement current, List<UUID> workers, int replicas) {
        if (workers.isEmpty()) {
            return current;
        }
        Balancer balancer = new Balancer(current, workers);
        balancer.fill(Math.min(replicas, workers.size()));
        balancer.evenOutCopies();
        balancer.evenOutReading();
        return new Placement(balancer.owners);
    }

    private void fill(int copies) {
        for (List<UUID> fragment : owners) {
            while (fragment.size() < copies) {
                fragment.add(workers.stream()
                        .filter(worker -> !fragment.contains(worker))
                        .min(Comparator.comparingInt(this::load))
                        .orElseThrow());
            }
        }
    }

    private void evenOutCopies() {
        while (true) {
            UUID giver = Collections.max(workers, Comparator.comparingInt(this::load));
            UUID taker = Collections.min(workers, Comparator.comparingInt(this::load));
            if (load(giver) - load(taker) <= 1) {
                return;
            }
            // A copy that has yet to be made costs nothing to move. After that, prefer new partners for the taker, so
            // that the work of a worker that fails is spread over many.
            int moved = IntStream.range(0, owners.size())
                    .filter(fragment -> owners.get(fragment).contains(giver)
                            && !owners.get(fragment).contains(taker))
                    .boxed()
                    .min(Comparator.comparing((Integer fragment) ->
                                    current.owners(fragment).contains(giver))
                            .thenComparingLong(fragment -> sharedWith(taker, owners.get(fragment), giver)))
                    .orElseThrow();
            Collections.replaceAll(owners.get(moved), giver, taker);
        }
    }

    private void evenOutReading() {
        boolean improved = true;
        while (improved) {
            improved = workers.stream().anyMatch(worker -> passOn(worker, reads(worker) - 2, new HashSet<>()));
        }
    }

    /// Hands the reading of one fragment to a worker that reads at most `limit`, through others if need be.
    private boolean passOn(UUID worker, int limit, Set<UUID> visited) {
        if (!visited.add(worker)) {
            return false;
        }
        for (List<UUID> fragment : owners) {
            for (int i = 1; i < fragment.size() && fragment.getFirst().equals(worker); i++) {
                if (reads(fragment.get(i)) <= limit || passOn(fragment.get(i), limit, visited)) {
                    Collections.swap(fragment, 0, i);
                    return true;
                }
            }
        }
        return false;
    }

    private int load(UUID worker) {
        return (int)
                owners.stream().filter(fragment -> fragment.contains(worker)).count();
    }

    private int reads(UUID worker) {
        return (int) owners.stream()
                .filter(fragment -> fragment.getFirst().equals(worker))
                .count();
    }

    /// How many copies `worker` already has in common with the `partners` other than `leaving`.
    private long sharedWith(UUID worker, List<UUID> partners, UUID leaving) {
        return owners.stream()
                .filter(fragment -> fragment.contains(worker))
                .flatMap(List::stream)
                .filter(owner -> !owner.equals(leaving) && partners.contains(owner))
                .count();
    }
}
