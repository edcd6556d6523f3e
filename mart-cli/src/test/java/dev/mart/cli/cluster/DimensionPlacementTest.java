package dev.mart.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.testing.TestCluster;
import dev.mart.node.Worker;
import dev.mart.server.cluster.Database;
import dev.mart.server.placement.TableInfo;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Why a star join is local: every worker has the dimensions.
class DimensionPlacementTest {
    @RegisterExtension
    final TestCluster cluster = TestCluster.ofWorkers(3).withReplicas(2);

    @Test
    void aStarJoinMovesNoFactRows() {
        Star.load(cluster);
        Star.assertOnOwnersOnly(Star.database(cluster), 2);

        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);

        assertThat(cluster.nodes().workers()).extracting(Worker::status).allSatisfy(status -> {
            assertThat(status.queriesRun()).isEqualTo(1);
            assertThat(status.sentRows()).as("one row for each city").isEqualTo(2);
            assertThat(status.fetchedSegments()).isZero();
        });
    }

    @Test
    void aDimensionIsOnEveryNodeWhenItsWriteReturns() throws Exception {
        Star.restartNaming(cluster, Star.NEVER, Star.NEVER);
        Database database = Star.database(cluster);
        Star.loadShops(cluster);
        assertThat(Star.holders(database, "shop", 0)).hasSize(4);

        long sentBefore = database.worker().status().sentBytes();
        Random random = new Random(1);
        cluster.copyIn(
                "COPY shop FROM STDIN (FORMAT csv)",
                Star.lines(100_000, id -> (id + 1) + "," + new UUID(random.nextLong(), random.nextLong())));

        assertThat(Star.holders(database, "shop", 0)).hasSize(4);
        TableInfo shop = database.tables().getFirst();
        assertThat(shop.holders()).hasSize(4);
        long bytes = shop.bytes();
        assertThat(database.worker().status().sentBytes() - sentBefore)
                .as("a large one spreads between the workers")
                .isBetween(bytes / 2, bytes * 3 / 2);
    }

    @Test
    void holdersArePreferredAndAWorkerThatLacksADimensionPullsItOnce() throws Exception {
        Star.restartNaming(cluster, Star.NEVER, Star.NEVER);
        Star.loadSales(cluster);
        cluster.nodes().stopWorker(2);
        Star.loadShops(cluster);
        Worker lacking = cluster.nodes().startWorker(2);
        Star.soon().until(() -> Star.database(cluster).segmentsByNode().containsKey(lacking.id()));
        assertThat(Star.holders(Star.database(cluster), "shop", 0)).doesNotContain(lacking.id());

        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
        assertThat(lacking.status().queriesRun()).isZero();

        cluster.nodes().stopWorker(0);
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
        assertThat(lacking.status().queriesRun()).isGreaterThanOrEqualTo(2);
        assertThat(lacking.status().dimensionPulls()).isEqualTo(1);
        assertThat(Star.holders(Star.database(cluster), "shop", 0)).contains(lacking.id());
    }
}
