package dev.mart.server.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.catalog.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BalancerTest {
    private static final int FRAGMENTS = Placement.DEFAULT_FRAGMENTS;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aWorkerThatJoinsGetsItsShareAndNothingElseMoves(int replicas) {
        List<UUID> workers = new ArrayList<>();
        Placement placement = Placement.empty(FRAGMENTS);
        for (int count = 1; count <= 40; count++) {
            UUID joiner = new UUID(0, count);
            workers.add(joiner);
            Placement grown = Balancer.balance(placement, workers, replicas);
            assertBalanced(grown, workers, replicas);
            assertThat(newCopies(placement, grown)).allMatch(joiner::equals);
            placement = grown;
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void staysBalancedAsWorkersComeAndGo(int replicas) {
        Random random = new Random(replicas);
        List<UUID> workers = new ArrayList<>(List.of(new UUID(1, 0)));
        Placement placement = Balancer.balance(Placement.empty(FRAGMENTS), workers, replicas);
        for (int step = 0; step < 200; step++) {
            boolean leaves = workers.size() > 1 && random.nextInt(12) < workers.size();
            UUID worker = leaves ? workers.remove(random.nextInt(workers.size())) : new UUID(0, step);
            if (!leaves) {
                workers.add(worker);
            }
            Placement next = Balancer.balance(placement, workers, replicas);
            assertBalanced(next, workers, replicas);
            int share = (leaves ? placement : next).fragmentsOf(worker).size();
            // The copies of a worker that leaves cannot always go to those with the fewest, which may have them
            // already.
            assertThat(newCopies(placement, next))
                    .as("step %d", step)
                    .hasSizeLessThanOrEqualTo(leaves ? 2 * share : share);
            placement = next;
        }
    }

    private static void assertBalanced(Placement placement, List<UUID> workers, int replicas) {
        assertThat(placement.owners())
                .allSatisfy(owners -> assertThat(owners)
                        .hasSize(Math.min(replicas, workers.size()))
                        .doesNotHaveDuplicates()
                        .isSubsetOf(workers));
        LongSummaryStatistics copies = workers.stream()
                .mapToLong(worker -> placement.fragmentsOf(worker).size())
                .summaryStatistics();
        LongSummaryStatistics reads = workers.stream()
                .mapToLong(worker -> placement.owners().stream()
                        .filter(owners -> owners.getFirst().equals(worker))
                        .count())
                .summaryStatistics();
        assertThat(copies.getMax() - copies.getMin()).isLessThanOrEqualTo(1);
        assertThat(reads.getMax() - reads.getMin()).isLessThanOrEqualTo(1);
        assertThat(Balancer.balance(placement, workers, replicas)).isEqualTo(placement);
    }

    private static List<UUID> newCopies(Placement before, Placement after) {
        return IntStream.range(0, FRAGMENTS)
                .boxed()
                .flatMap(fragment -> after.owners(fragment).stream()
                        .filter(owner -> !before.owners(fragment).contains(owner)))
                .toList();
    }
}
