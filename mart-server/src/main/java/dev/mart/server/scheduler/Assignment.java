package dev.mart.server.scheduler;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/// Which worker reads each fragment in one attempt at a query.
///
/// @param readers for each fragment, its reader; none if the plan needs no workers
/// @param orphans the fragments with no owner among the workers: their reader has to find the segments elsewhere
record Assignment(List<UUID> readers, List<Integer> orphans) {
    static final Assignment NONE = new Assignment(List.of(), List.of());

    /// Gives each fragment to one of `workers`. Among its owners, each of `preferences` in turn narrows the choice
    /// if it can. Then the usual reader, whose cache is warm, takes it unless that has its fair share already;
    /// else the owner with the least to do, counting the fragments that it is `busy` with for other queries.
    static Assignment choose(
            List<List<UUID>> owners, List<UUID> workers, List<Predicate<UUID>> preferences, ToIntFunction<UUID> busy) {
        List<Integer> orphans = new ArrayList<>();
        List<List<UUID>> choices = new ArrayList<>();
        Set<UUID> involved = new HashSet<>();
        for (int fragment = 0; fragment < owners.size(); fragment++) {
            List<UUID> choice = narrow(owners.get(fragment), workers::contains);
            if (choice.isEmpty()) {
                orphans.add(fragment);
                choice = workers;
            }
            for (Predicate<UUID> preference : preferences) {
                List<UUID> preferred = narrow(choice, preference);
                choice = preferred.isEmpty() ? choice : preferred;
            }
            choices.add(choice);
            involved.addAll(choice);
        }

        int share = Math.ceilDiv(owners.size(), involved.size());
        UUID[] readers = new UUID[owners.size()];
        Multiset<UUID> load = HashMultiset.create();
        for (int fragment = 0; fragment < readers.length; fragment++) {
            if (choices.get(fragment).size() == 1) {
                readers[fragment] = choices.get(fragment).getFirst();
                load.add(readers[fragment]);
            }
        }
        for (int fragment = 0; fragment < readers.length; fragment++) {
            UUID usual = choices.get(fragment).getFirst();
            if (readers[fragment] == null && load.count(usual) < share) {
                readers[fragment] = usual;
                load.add(readers[fragment]);
            }
        }
        Comparator<UUID> byWork = Comparator.comparingInt(worker -> load.count(worker) + busy.applyAsInt(worker));
        for (int fragment = 0; fragment < readers.length; fragment++) {
            if (readers[fragment] == null) {
                readers[fragment] = Collections.min(choices.get(fragment), byWork);
                load.add(readers[fragment]);
            }
        }
        return new Assignment(List.of(readers), orphans);
    }

    Map<UUID, Integer> fragmentsByWorker() {
        Map<UUID, Integer> counts = new LinkedHashMap<>();
        readers.forEach(reader -> counts.merge(reader, 1, Integer::sum));
        return counts;
    }

    private static List<UUID> narrow(List<UUID> workers, Predicate<UUID> test) {
        List<UUID> kept = new ArrayList<>(workers);
        kept.removeIf(test.negate());
        return kept;
    }
}
