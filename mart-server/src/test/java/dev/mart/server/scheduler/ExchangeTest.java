package dev.mart.server.scheduler;

import static dev.mart.server.scheduler.TestPlans.broadcast;
import static dev.mart.server.scheduler.TestPlans.countAndSum;
import static dev.mart.server.scheduler.TestPlans.cross;
import static dev.mart.server.scheduler.TestPlans.gather;
import static dev.mart.server.scheduler.TestPlans.join;
import static dev.mart.server.scheduler.TestPlans.limit;
import static dev.mart.server.scheduler.TestPlans.mapSide;
import static dev.mart.server.scheduler.TestPlans.repartition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.NodeStatus;
import dev.mart.common.message.OperatorProfile;
import dev.mart.common.message.QueryOptions;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Union;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Plans of several stages on three workers. [Nodes] checks after each test that nothing was left behind.
@Timeout(60)
class ExchangeTest {
    private static final int ROWS = 600_000;
    private static final long SUM = (long) ROWS * (ROWS - 1) / 2;

    @AutoClose
    private final Nodes nodes;
    /// Its second column has the values of its first in reverse.
    private final Scan sale;

    ExchangeTest(@TempDir Path folder) {
        nodes = new Nodes(folder, 3, 1);
        sale = nodes.fact("sale", ROWS, n -> n, n -> ROWS - 1 - n);
    }

    @Test
    void repartitionedRowsMeetTheFragmentsOfTheirKeys() {
        Exchange moved = repartition(sale, 1);

        Nodes.Result result =
                nodes.run(countAndSum(join(Join.Kind.INNER, Join.Strategy.REDUCE_SIDE, moved, 1, sale, 0), 0));

        assertThat(result.rows()).containsExactly(List.of((long) ROWS, SUM));
        assertThat(result.profile().of(moved).rows()).isEqualTo(ROWS);
        assertThat(nodes.total(NodeStatus::sentRows))
                .as("a third stay where they are")
                .isCloseTo(ROWS * 2L / 3, withinPercentage(5));
        assertThat(result.profile().of(moved).sentBytes())
                .isCloseTo(nodes.total(NodeStatus::sentBytes), withinPercentage(5));
    }

    @Test
    void rowsAlreadyOnTheirFragmentSkipTheNetwork() {
        Exchange moved = repartition(sale, 0);
        Nodes.Result result = nodes.run(countAndSum(moved, 0));

        assertThat(result.rows()).containsExactly(List.of((long) ROWS, SUM));
        assertThat(result.profile().of(moved).sentBytes()).isZero();
    }

    @Test
    void theNamingNodeCanBroadcastWhatItGathered() {
        Scan few = nodes.fact("few", 50, n -> n);
        assertThat(nodes.run(countAndSum(mapSide(sale, 1, broadcast(limit(gather(few), 50))), 2))
                        .rows())
                .containsExactly(List.of(50L, 1225L));
    }

    @Test
    void aSubtreeThatIsUsedTwiceRunsTwice() {
        Exchange moved = repartition(sale, 1);
        Nodes.Result result = nodes.run(countAndSum(new Union(List.of(moved, moved), moved.columns()), 0));

        assertThat(result.rows()).containsExactly(List.of(2L * ROWS, 2 * SUM));
        assertThat(result.profile().of(moved).rows()).isEqualTo(2L * ROWS);
    }

    @Test
    void aJoinFarOverItsMemorySpillsAndSaysSo() {
        Join join = join(Join.Kind.INNER, Join.Strategy.REDUCE_SIDE, repartition(sale, 1), 1, repartition(sale, 1), 1);

        Nodes.Result result =
                nodes.run(new Query(countAndSum(join, 2), List.of(), new QueryOptions(0, 1 << 20, 0), _ -> {}));

        assertThat(result.rows()).containsExactly(List.of((long) ROWS, SUM));
        assertThat(result.profile().of(join).spilledBytes()).isPositive();
    }

    @Test
    void aLimitStopsWorkersThatWouldNeverFinish() {
        assertThat(nodes.run(limit(gather(endless()), 3)).rows()).hasSize(3);
    }

    @Test
    void cancellingStopsEveryNode() {
        Execution execution = nodes.prepare(
                new Query(gather(repartition(endless(), 1)), List.of(), new QueryOptions(0, 0, 0), _ -> {}));
        SqlError reason = SqlError.of(SqlState.QUERY_CANCELED, "canceling statement due to user request");

        assertThatThrownBy(() -> execution.run(_ -> {
                    execution.cancel(reason);
                    return true;
                }))
                .isSameAs(reason);
    }

    @Test
    void anErrorOnOneWorkerKeepsItsStateAndStopsTheOthers() {
        Scan twice = nodes.fact("twice", 2, _ -> 7);
        Join scalar = join(Join.Kind.SINGLE, Join.Strategy.REDUCE_SIDE, repartition(sale, 1), 1, twice, 0);

        assertThat(assertThrows(SqlError.class, () -> nodes.run(countAndSum(scalar, 0)))
                        .state())
                .isEqualTo(SqlState.CARDINALITY_VIOLATION);
    }

    @Test
    void workersStopWhenTheNamingNodeGoesAway() throws InterruptedException {
        Execution execution =
                nodes.prepare(new Query(countAndSum(endless(), 0), List.of(), new QueryOptions(0, 0, 0), _ -> {}));
        Thread client = Thread.ofPlatform().start(() -> assertThrows(SqlError.class, () -> execution.run(_ -> true)));
        await().until(() -> nodes.total(NodeStatus::runningQueries) == 3);

        nodes.naming.client().close();

        client.join();
        nodes.awaitIdle();
    }

    @Test
    void aQueryThatUsesEveryProcessorDoesNotHoldUpAnother() throws InterruptedException {
        Execution hog = nodes.prepare(new Query(
                countAndSum(cross(sale, nodes.dimension("wide", List.of(0, 1, 2), ROWS, n -> n)), 0),
                List.of(),
                new QueryOptions(0, 0, 0),
                _ -> {}));
        Thread client = Thread.ofPlatform().start(() -> assertThrows(SqlError.class, () -> hog.run(_ -> true)));
        try {
            await().until(() -> nodes.total(NodeStatus::runningQueries) == 3);
            assertThat(nodes.run(countAndSum(sale, 0)).rows()).containsExactly(List.of((long) ROWS, SUM));
        } finally {
            hog.cancel(SqlError.of(SqlState.QUERY_CANCELED, "enough"));
            client.join();
        }
    }

    @Test
    void aRunawayJoinIsStoppedWithAWarning() {
        List<SqlError> warnings = new ArrayList<>();

        SqlError error = assertThrows(
                SqlError.class,
                () -> nodes.run(new Query(
                        countAndSum(endless(), 0), List.of(), new QueryOptions(1_000_000, 0, 0), warnings::add)));

        assertThat(error.state()).isEqualTo(SqlState.PROGRAM_LIMIT_EXCEEDED);
        assertThat(error)
                .hasMessage("the join of \"sale\" with \"sale\" made more than 1000000 rows, the limit set by"
                        + " join.grid.maxrow");
        assertThat(warnings).extracting(SqlError::state).containsExactly(SqlState.WARNING);
    }

    @Test
    void theJoinLimitCountsRowsOverAllWorkersExactly() {
        Scan few = nodes.fact("few", 30, n -> n);
        PlanNode plan = gather(cross(few, broadcast(few)));

        assertThat(nodes.run(new Query(plan, List.of(), new QueryOptions(900, 0, 0), _ -> {}))
                        .rows())
                .hasSize(900);
        Execution over = nodes.prepare(new Query(plan, List.of(), new QueryOptions(899, 0, 0), _ -> {}));
        assertThat(assertThrows(SqlError.class, () -> over.run(_ -> fail("no row may be given")))
                        .state())
                .isEqualTo(SqlState.PROGRAM_LIMIT_EXCEEDED);
    }

    @Test
    void theDefaultJoinLimitSparesAJoinThatDoesNotMultiplyRows() {
        var limit = new JoinRowLimit(
                PreparedPlan.of(gather(mapSide(sale, 1, nodes.dimension("shop", List.of(), 1, n -> n)))),
                QueryOptions.DEFAULT);

        assertThat(limit.breach(rowCounts(0, 5_000_000_000L, 5_000_000_000L, 1)))
                .isEmpty();
        assertThat(limit.breach(rowCounts(0, 1_000_000_000, 1000, 1))).isEmpty();
        assertThat(limit.breach(rowCounts(0, 1_000_000_001, 1000, 1))).isPresent();
    }

    /// 360 billion rows.
    private Join endless() {
        return cross(sale, broadcast(sale));
    }

    private static List<OperatorProfile> rowCounts(long... rows) {
        return Arrays.stream(rows)
                .mapToObj(count -> new OperatorProfile(count, 0, 0, 0))
                .toList();
    }
}
