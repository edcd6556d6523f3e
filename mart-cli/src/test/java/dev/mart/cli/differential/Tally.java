package dev.mart.cli.differential;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/// What the rounds of one run have found. Any thread may add to it.
final class Tally {
    /// What a sample of the plans must show between them.
    static final List<String> PLAN_WORDS = List.of("map-side", "co-located", "reduce-side", "Broadcast", "spilled");

    final LongAdder agreed = new LongAdder();
    final LongAdder agreedOnSomeRows = new LongAdder();

    /// Queries that PostgreSQL refused, or whose answers were too long. Others are made in their place.
    final LongAdder discarded = new LongAdder();

    final Multiset<Feature> features = ConcurrentHashMultiset.create();
    final Multiset<String> planWords = ConcurrentHashMultiset.create();
    final Queue<String> differences = new ConcurrentLinkedQueue<>();

    void agree(String query, Outcome.Rows answer) {
        agreed.increment();
        agreedOnSomeRows.add(answer.lines().isEmpty() ? 0 : 1);
        Stream.of(Feature.values()).filter(feature -> feature.isIn(query)).forEach(features::add);
    }

    void notePlan(String plan) {
        PLAN_WORDS.stream().filter(plan::contains).forEach(planWords::add);
    }

    @Override
    public String toString() {
        return "%s queries agreed (%s with rows), %d differed, %s were discarded"
                .formatted(agreed, agreedOnSomeRows, differences.size(), discarded);
    }
}
