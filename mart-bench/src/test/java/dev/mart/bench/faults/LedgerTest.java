package dev.mart.bench.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// The fault run proves nothing unless its checks can fail.
class LedgerTest {
    private final Ledger ledger = new Ledger();

    @BeforeEach
    void commitTwoAndLeaveOneInDoubt() {
        IntStream.of(0, 1, 2).forEach(ledger::committing);
        IntStream.of(0, 1).forEach(ledger::acknowledged);
    }

    private Optional<String> check(int... batches) {
        return ledger.check(IntStream.of(batches).mapToObj(Ledger::auditRow).toList(), ledger.promised());
    }

    @Test
    void aCommitInDoubtMayBeAbsentOnlyUntilItIsSeen() {
        assertThat(check(0, 1)).isEmpty();
        assertThat(check(2, 0, 1)).isEmpty();
        assertThat(check(0, 1)).contains("these batches are lost: {2}");
    }

    @Test
    void findsLostDoubledAndUncommittedBatches() {
        assertThat(List.of(check(0), check(0, 1, 1), check(0, 1, 3))).allMatch(Optional::isPresent);
    }

    @Test
    void findsFactsWithoutTheirDimensionRow() {
        List<String> rows = List.of(Ledger.auditRow(0), Ledger.auditRow(1).replace("receipt 1", "NULL"));
        assertThat(ledger.check(rows, ledger.promised()).orElseThrow()).contains("half visible");
    }
}
