package dev.mart.server.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AssignmentTest {
    private static final UUID A = new UUID(0, 1);
    private static final UUID B = new UUID(0, 2);
    private static final UUID C = new UUID(0, 3);
    private static final List<UUID> WORKERS = List.of(A, B, C);

    @Test
    void theUsualReaderKeepsItsShareHoweverBusyItIs() {
        List<List<UUID>> owners = List.of(List.of(A, B), List.of(B, C), List.of(C, A));

        assertThat(Assignment.choose(owners, WORKERS, List.of(), worker -> worker.equals(A) ? 100 : 0)
                        .readers())
                .containsExactly(A, B, C);
    }

    @Test
    void fragmentsBeyondAFairShareGoToTheLeastBusyOwner() {
        List<List<UUID>> owners = Collections.nCopies(6, WORKERS);

        assertThat(Assignment.choose(owners, WORKERS, List.of(), _ -> 0).fragmentsByWorker())
                .isEqualTo(Map.of(A, 2, B, 2, C, 2));
        assertThat(Assignment.choose(owners, WORKERS, List.of(), worker -> worker.equals(B) ? 100 : 0)
                        .fragmentsByWorker())
                .isEqualTo(Map.of(A, 3, C, 3));
    }

    @Test
    void anEarlierPreferenceWinsAndNoneTakesAFragmentFromItsOwners() {
        List<List<UUID>> owners = List.of(List.of(A, B), List.of(B, C), List.of(A));

        assertThat(Assignment.choose(
                                owners,
                                WORKERS,
                                List.of(worker -> !worker.equals(A), worker -> !worker.equals(B)),
                                _ -> 0)
                        .readers())
                .containsExactly(B, C, A);
    }

    @Test
    void aFragmentWithNoLiveOwnerGoesToAWorkerThatMayFindItsSegments() {
        assertThat(Assignment.choose(List.of(List.of(A), List.of(B)), List.of(B), List.of(), _ -> 0))
                .isEqualTo(new Assignment(List.of(B, B), List.of(0)));
    }
}
