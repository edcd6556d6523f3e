package dev.mart.server.scheduler;

import static dev.mart.server.scheduler.TestPlans.countAndSum;
import static dev.mart.server.scheduler.TestPlans.gather;
import static dev.mart.server.scheduler.TestPlans.repartition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Request;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.rpc.Calls;
import dev.mart.node.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Queries on three workers, with two copies of each fragment, while workers die, pause and lose data.
@Timeout(60)
class LostWorkerTest {
    private static final int ROWS = 600_000;
    private static final List<Long> ANSWER = List.of((long) ROWS, (long) ROWS * (ROWS - 1) / 2);

    @AutoClose
    private final Nodes nodes;

    private final Scan sale;

    LostWorkerTest(@TempDir Path folder) {
        nodes = new Nodes(folder, 3, 2, Duration.ofSeconds(1));
        // The second column does not compress, so that each segment is a file of its own.
        sale = nodes.fact("sale", ROWS, n -> n, n -> n * 0x9E3779B97F4A7C15L);
    }

    @Test
    void aQueryRunsAgainWithoutADeadWorkerAndTheNextAvoidsIt() {
        PlanNode plan = countAndSum(repartition(sale, 1), 0);
        nodes.stop(1);

        Nodes.Result first = nodes.run(plan);
        assertThat(first.rows()).containsExactly(ANSWER);
        assertThat(first.profile().attempts()).isEqualTo(2);
        assertThat(first.profile().fragmentsByWorker()).isEqualTo(Map.of(nodes.id(0), 6, nodes.id(2), 6));
        assertThat(nodes.run(plan).profile().attempts()).isEqualTo(1);

        nodes.restart(1);
        await().until(() -> nodes.run(plan).profile().fragmentsByWorker().containsKey(nodes.id(1)));
    }

    @Test
    void aPausedWorkerIsGivenUpAndTakenBack() throws IOException {
        PlanNode plan = countAndSum(repartition(sale, 1), 0);
        try (Relay relay = new Relay(nodes.peers.get(1))) {
            nodes.peers.set(1, relay.peer());
            assertThat(nodes.run(plan).profile().fragmentsByWorker()).hasSize(3);

            relay.pause();
            Nodes.Result result = nodes.run(plan);
            assertThat(result.rows()).containsExactly(ANSWER);
            assertThat(result.profile().attempts()).isGreaterThan(1);
            assertThat(nodes.run(plan).profile().attempts()).isEqualTo(1);

            relay.resume();
            await().until(() -> nodes.run(plan).profile().fragmentsByWorker().containsKey(nodes.id(1)));
        }
    }

    @Test
    void aQueryThatHasGivenRowsFailsInsteadOfRepeatingThem() {
        SqlError error = assertThrows(
                SqlError.class,
                () -> nodes.prepare(new Query(gather(sale), List.of())).run(_ -> {
                    nodes.stop(1);
                    return true;
                }));

        assertThat(error.state()).isEqualTo(SqlState.SYSTEM_ERROR);
        assertThat(error).hasMessageContaining(nodes.peers.get(1).address());
    }

    @Test
    void withNoCopyOfAFragmentTheQueryFailsAndNamesTheWorkersThatItNeeds() {
        nodes.stop(0);
        nodes.stop(1);

        SqlError error = assertThrows(SqlError.class, () -> nodes.run(countAndSum(sale, 0)));

        assertThat(error.state()).isEqualTo(SqlState.SYSTEM_ERROR);
        assertThat(error)
                .hasMessageContainingAll(
                        "the query needs",
                        nodes.peers.get(0).toString(),
                        nodes.peers.get(1).toString());
    }

    @Test
    void anOwnerThatLacksItsSegmentsFetchesThemOnce() {
        Worker wiped = nodes.workers.getFirst();
        Calls.await(wiped.call(new Request.DeleteSegments(
                nodes.leader,
                Calls.await(wiped.call(new Request.ListSegments(nodes.leader))).ids())));

        for (int run = 0; run < 2; run++) {
            assertThat(nodes.run(countAndSum(sale, 0)).rows()).containsExactly(ANSWER);
            assertThat(wiped.status().fetchedSegments()).isEqualTo(4);
        }
    }

    @Test
    void aDamagedBlockIsReadFromAnotherReplicaAndRepaired() throws IOException {
        PlanNode plan = countAndSum(repartition(sale, 1), 0);
        damage(0);

        Nodes.Result result = nodes.run(plan);
        assertThat(result.rows()).containsExactly(ANSWER);
        assertThat(result.profile().attempts()).isEqualTo(1);
        assertThat(nodes.status(0).repairedSegments()).isEqualTo(4);

        nodes.stop(0);
        nodes.restart(0);
        assertThat(nodes.run(plan).rows()).containsExactly(ANSWER);
        assertThat(nodes.status(0).repairedSegments()).isZero();
    }

    @Test
    void damageToEveryCopyIsAnErrorAndNotAnAnswer() throws IOException {
        damage(0);
        damage(1);

        assertThat(assertThrows(SqlError.class, () -> nodes.run(countAndSum(repartition(sale, 1), 0)))
                        .state())
                .isEqualTo(SqlState.DATA_CORRUPTED);
    }

    /// Flips a byte in the middle of each of the worker's segments.
    private void damage(int worker) throws IOException {
        nodes.stop(worker);
        try (Stream<Path> files = Files.list(nodes.folderOf(worker).resolve("segments"))) {
            for (Path file :
                    files.filter(file -> file.toString().endsWith(".sst")).toList()) {
                byte[] bytes = Files.readAllBytes(file);
                if (bytes.length > 100_000) {
                    bytes[bytes.length / 2] ^= 1;
                    Files.write(file, bytes);
                }
            }
        }
        nodes.restart(worker);
    }
}
