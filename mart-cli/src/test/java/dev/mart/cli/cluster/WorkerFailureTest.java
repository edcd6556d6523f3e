package dev.mart.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.testing.TestCluster;
import dev.mart.common.catalog.Placement;
import dev.mart.node.NodeMemory;
import dev.mart.node.Worker;
import dev.mart.server.cluster.Database;
import dev.mart.server.placement.Membership;
import dev.mart.server.placement.NodeInfo;
import java.time.Duration;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WorkerFailureTest {
    @RegisterExtension
    final TestCluster cluster = TestCluster.ofWorkers(3).withReplicas(2);

    @Test
    void othersStandInForADeadOwnerUntilItHasCaughtUp() throws Exception {
        Star.restartNaming(cluster, Star.NEVER, Star.NEVER);
        Database database = Star.database(cluster);
        cluster.nodes().stopWorker(0);
        Star.load(cluster);
        database.reconcile();
        for (int fragment = 0; fragment < Placement.DEFAULT_FRAGMENTS; fragment++) {
            assertThat(Star.holders(database, "sale", fragment)).hasSize(2);
        }
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);

        Worker returned = cluster.nodes().startWorker(0);
        Star.soon().until(() -> database.segmentsByNode().containsKey(returned.id()));
        database.reconcile();
        Star.assertOnOwnersOnly(database, 2);
        assertThat(Star.holders(database, "shop", 0)).contains(returned.id());
    }

    @Test
    void aWorkerThatDiesInTheMiddleOfAWriteIsReplacedBeforeTheCommit() {
        // With so little memory, the first rows are sent before the second COPY begins.
        cluster.withMemory(new NodeMemory(48 << 20));
        Random random = new Random(1);
        String rows = Star.lines(200_000, id -> id + "," + new UUID(random.nextLong(), random.nextLong()));
        cluster.execute("BEGIN; CREATE TABLE sale (id bigint, note text) FRAGMENT BY (id)");
        cluster.copyIn("COPY sale FROM STDIN (FORMAT csv)", rows);
        assertThat(Star.storedSegments(Star.database(cluster))).isPositive();
        cluster.nodes().stopWorker(0);
        cluster.copyIn("COPY sale FROM STDIN (FORMAT csv)", Star.lines(1000, id -> id + ",late"));
        cluster.execute("COMMIT");

        assertThat(cluster.nodes().workers()).allMatch(worker -> worker.status().fetchedSegments() > 0);
        for (int fragment = 0; fragment < Placement.DEFAULT_FRAGMENTS; fragment++) {
            assertThat(Star.holders(Star.database(cluster), "sale", fragment)).hasSize(2);
        }
        cluster.assertQuery("SELECT count(*) FROM sale").containsExactly("201000");
    }

    @Test
    void aWriteFailsWholeWhenTooFewWorkersCanHoldIt() throws Exception {
        Star.load(cluster);
        cluster.nodes().stopWorker(0);
        cluster.nodes().stopWorker(1);
        cluster.assertFails("53000", "INSERT INTO sale VALUES (1, 1), (2, 1), (3, 1)");
        cluster.assertFails("53000", "INSERT INTO shop VALUES (2, 'Pune')");
        Star.soon().until(() -> !Star.database(cluster).isReady());

        cluster.restart();
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
        cluster.execute("INSERT INTO shop VALUES (2, 'Pune')");
    }

    @Test
    void aWorkerThatIsDrainedAndStoppedDuringATransactionIsNotCountedOn() {
        cluster.execute("BEGIN");
        Star.load(cluster);
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
        Membership membership = Star.database(cluster).membership();
        String leaving = cluster.nodes().worker(0).id().toString();
        membership.drain(leaving);
        Star.soon().until(() -> membership.find(leaving).state() == NodeInfo.State.WAITING);
        cluster.nodes().stopWorker(0);
        cluster.execute("COMMIT");

        cluster.nodes().stopWorker(1);
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
    }

    @Test
    void theCopiesOfALostWorkerAreRebuiltAfterTheGracePeriod() throws Exception {
        Star.restartNaming(cluster, Star.NEVER, Duration.ofMillis(500));
        Star.load(cluster);
        Database database = Star.database(cluster);
        UUID lost = cluster.nodes().worker(0).id();
        cluster.nodes().stopWorker(0);

        Star.soon().until(() -> database.placement().fragmentsOf(lost).isEmpty());
        Star.assertOnOwnersOnly(database, 2);
        database.membership().drain(lost.toString());
        Star.soon().until(() -> database.membership().nodes().size() == 2);
        cluster.nodes().stopWorker(1);
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
    }
}
