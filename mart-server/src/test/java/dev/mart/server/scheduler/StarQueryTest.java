package dev.mart.server.scheduler;

import static dev.mart.server.scheduler.TestPlans.countAndSum;
import static dev.mart.server.scheduler.TestPlans.gather;
import static dev.mart.server.scheduler.TestPlans.join;
import static dev.mart.server.scheduler.TestPlans.mapSide;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.message.NodeStatus;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.engine.segment.Segments;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Where a star query runs and what it moves, on three workers with two copies of each fragment.
class StarQueryTest {
    private static final int SALES = 60_000;
    private static final int SHOPS = 100;
    /// Each shop has 600 sales, and shop `n` is in city `2n`.
    private static final List<Long> ANSWER = List.of((long) SALES, 600L * 99 * 100);

    @AutoClose
    private final Nodes nodes;

    private final Scan sale;

    StarQueryTest(@TempDir Path folder) {
        nodes = new Nodes(folder, 3, 2);
        sale = nodes.fact("sale", SALES, n -> n, n -> n % SHOPS);
    }

    @Test
    void movesNoFactRowsAndReadsEachFragmentOnceOnItsUsualReplica() {
        Join join = mapSide(sale, 1, shopOn(0, 1, 2));
        long bytesBefore = nodes.total(NodeStatus::sentBytes);

        Nodes.Result result = nodes.run(countAndSum(join, 3));

        assertThat(result.rows()).containsExactly(ANSWER);
        assertThat(result.profile().fragmentsByWorker())
                .isEqualTo(Map.of(nodes.id(0), 4, nodes.id(1), 4, nodes.id(2), 4));
        assertThat(result.profile().of(join).rows()).isEqualTo(SALES);
        assertThat(nodes.total(NodeStatus::sentRows))
                .as("one partial aggregate from each worker")
                .isEqualTo(3);
        assertThat(nodes.total(NodeStatus::sentBytes) - bytesBefore).isLessThan(3_000);
        assertThat(nodes.total(NodeStatus::fetchedSegments)).isZero();
    }

    @Test
    void prefersWorkersThatHoldTheDimension() {
        Nodes.Result result = nodes.run(countAndSum(mapSide(sale, 1, shopOn(0, 2)), 3));

        assertThat(result.rows()).containsExactly(ANSWER);
        assertThat(result.profile().fragmentsByWorker()).isEqualTo(Map.of(nodes.id(0), 6, nodes.id(2), 6));
        assertThat(nodes.status(1).queriesRun()).isZero();
        assertThat(nodes.total(NodeStatus::dimensionPulls)).isZero();
    }

    @Test
    void aWorkerThatLacksTheDimensionPullsItOnceFromTheNamingNodeAndKeepsIt() throws Exception {
        PlanNode plan = countAndSum(mapSide(sale, 1, shopOn()), 3);
        try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Nodes.Result> result :
                    clients.<Nodes.Result>invokeAll(Collections.nCopies(4, () -> nodes.run(plan)))) {
                assertThat(result.get().rows()).containsExactly(ANSWER);
            }
        }
        for (int worker = 0; worker < 3; worker++) {
            assertThat(nodes.status(worker).dimensionPulls()).isEqualTo(1);
            assertThat(nodes.status(worker).fetchedSegments()).isEqualTo(1);
        }
        assertThat(nodes.total(NodeStatus::servedSegmentBytes)).isZero();

        nodes.stop(1);
        nodes.restart(1);
        assertThat(nodes.run(plan).profile().fragmentsByWorker()).containsKey(nodes.id(1));
        assertThat(nodes.status(1).dimensionPulls()).isZero();
    }

    @Test
    void aLargeDimensionIsPulledFromAWorkerThatHasIt() {
        Scan shop = nodes.dimension("shop", List.of(0), 5 * Segments.MAX_ROWS, n -> n, n -> 2 * n);

        assertThat(nodes.run(countAndSum(mapSide(sale, 1, shop), 3)).rows()).containsExactly(ANSWER);
        assertThat(nodes.total(NodeStatus::dimensionPulls)).isPositive();
        assertThat(nodes.naming.status().servedSegmentBytes()).isZero();
    }

    @Test
    void aQueryOfDimensionsAloneStaysOnTheNamingNode() {
        Scan shop = shopOn(0, 1, 2);
        assertThat(nodes.run(mapSide(shop, 1, shop)).rows()).hasSize(SHOPS / 2);
        assertThat(nodes.total(NodeStatus::queriesRun)).isZero();
    }

    @Test
    void dimensionRowsThatNoWorkerMatchedAreGivenOnce() {
        Scan shop = nodes.dimension("shop", List.of(0, 1, 2), SHOPS + 2, n -> n);
        Scan few = nodes.fact("few", SHOPS, n -> n);
        assertThat(nodes.run(gather(join(Join.Kind.RIGHT_ANTI, Join.Strategy.MAP_SIDE, few, 0, shop, 0)))
                        .rows())
                .containsExactlyInAnyOrder(List.of(100L), List.of(101L));
    }

    private Scan shopOn(Integer... holders) {
        return nodes.dimension("shop", List.of(holders), SHOPS, n -> n, n -> 2 * n);
    }
}
