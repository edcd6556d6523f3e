package dev.mart.common.catalog;

import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/// Which workers own each fragment. One placement serves all tables, so equal keys are always in the same places.
///
/// An owner may lack some of a fragment's segments, having been down or being new to it. Another worker then has them.
///
/// @param owners for each fragment, the ids of its workers; the first is the one that usually reads it
public record Placement(List<List<UUID>> owners) {
    public static final int DEFAULT_FRAGMENTS = 32;

    public Placement {
        owners = owners.stream().<List<UUID>>map(List::copyOf).toList();
    }

    /// The placement of a cluster that has no worker yet.
    public static Placement empty(int fragments) {
        return new Placement(Collections.nCopies(fragments, List.of()));
    }

    public int fragments() {
        return owners.size();
    }

    public List<UUID> owners(int fragment) {
        return owners.get(fragment);
    }

    public List<Integer> fragmentsOf(UUID worker) {
        return IntStream.range(0, fragments())
                .filter(fragment -> owners(fragment).contains(worker))
                .boxed()
                .toList();
    }
}
