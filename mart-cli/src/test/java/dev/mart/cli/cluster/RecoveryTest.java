package dev.mart.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.harness.Programs;
import dev.mart.cli.local.LocalCluster;
import dev.mart.cli.testing.TestCluster;
import dev.mart.node.WorkerOptions;
import dev.mart.server.NamingNode;
import dev.mart.server.NamingOptions;
import dev.mart.server.catalog.CatalogStore;
import dev.mart.server.catalog.Znodes;
import dev.mart.server.catalog.ZooKeeperClients;
import dev.mart.server.cluster.Database;
import dev.mart.server.cluster.DatabaseOptions;
import dev.mart.server.cluster.EmbeddedZooKeeper;
import dev.mart.server.cluster.Transaction;
import dev.mart.server.cluster.WorkerNode;
import dev.mart.server.cluster.ZooKeeperOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.curator.framework.CuratorFramework;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RecoveryTest {
    @RegisterExtension
    final TestCluster cluster = TestCluster.ofWorkers(2).withReplicas(2);

    @TempDir
    Path folder;

    @Test
    void aStandbyWithAnEmptyDiskTakesOverAndGetsTheDimensionsFromTheWorkers() throws Exception {
        Star.load(cluster);
        cluster.execute("ALTER SYSTEM SET join.grid.maxrow = 123456");
        LocalCluster nodes = cluster.nodes();
        InetSocketAddress free = nodes.nodeOptions(folder).listen();
        DatabaseOptions options =
                new DatabaseOptions(nodes.nodeOptions(folder), nodes.zooKeeper().connectString(), 1);
        try (NamingNode standby = NamingNode.start(new NamingOptions(options, free, free, "not the password"))) {
            String bothNodes = "jdbc:postgresql://127.0.0.1:%d,127.0.0.1:%d/mart?hostRecheckSeconds=0"
                    .formatted(standby.sqlPort(), nodes.naming().sqlPort());
            assertThat(standby.isReady()).isFalse();
            try (Connection leader = DriverManager.getConnection(bothNodes, "admin", TestCluster.PASSWORD)) {
                leader.setAutoCommit(false);
                assertThat(leader.createStatement().executeUpdate("INSERT INTO sale VALUES (1, 1)"))
                        .isEqualTo(1);
                cluster.disconnect();
                nodes.stopNaming();
            }

            Star.soon().until(standby::isReady);
            try (Connection successor = DriverManager.getConnection(bothNodes, "admin", TestCluster.PASSWORD)) {
                assertThat(QueryResult.of(successor, "SELECT city FROM shop ORDER BY id")
                                .lines())
                        .containsExactly("Oslo", "Lima");
                assertThat(QueryResult.of(successor, Star.QUERY).lines()).isEqualTo(Star.ANSWER);
                assertThat(QueryResult.of(successor, "SHOW join.grid.maxrow").lines())
                        .containsExactly("123456");
                assertThatThrownBy(() -> successor.createStatement().execute("INSERT INTO shop VALUES (1, 'Pune')"))
                        .hasMessageContaining("duplicate key");
            }
        }
    }

    @Test
    void aLeaderThatWasFencedOutCommitsNothingAndStandsAgain() {
        Star.load(cluster);
        cluster.execute("BEGIN; INSERT INTO sale VALUES (1, 1)");
        LocalCluster nodes = cluster.nodes();
        try (CuratorFramework rival = ZooKeeperClients.connect(
                nodes.zooKeeper().connectString(), nodes.nodeOptions(folder).secret())) {
            CatalogStore.takeOver(rival, Znodes.ROOT).close();
        }
        cluster.assertFails("57P01", "COMMIT");

        cluster.disconnect();
        Star.soon().until(nodes.naming()::isReady);
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
        cluster.execute("INSERT INTO sale VALUES (1, 1)");
    }

    @Test
    void aLeaderOutOfTouchWithZooKeeperReadsNothingUntilItKnowsThatItLeads() throws Exception {
        WorkerOptions node = cluster.nodes().nodeOptions(folder.resolve("naming"));
        ZooKeeperOptions options = ZooKeeperOptions.standalone(
                folder.resolve("zookeeper"),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Programs.freePort()));
        EmbeddedZooKeeper first = EmbeddedZooKeeper.start(options);
        try (Database database = Database.start(new DatabaseOptions(node, first.connectString(), 1));
                Transaction transaction = database.begin()) {
            first.close();
            AtomicInteger reads = new AtomicInteger();
            AtomicBoolean enough = new AtomicBoolean();
            Thread reader = Thread.ofPlatform().daemon().start(() -> {
                while (!enough.get()) {
                    transaction.snapshot().close();
                    reads.incrementAndGet();
                }
            });
            Star.soon().until(() -> reader.getState() == Thread.State.TIMED_WAITING);
            int before = reads.get();
            enough.set(true);

            try (EmbeddedZooKeeper _ = EmbeddedZooKeeper.start(options)) {
                reader.join();
                assertThat(reads).hasValue(before + 1);
            }
        }
    }

    @Test
    void anEmptyOrRolledBackZooKeeperDeletesNothing() throws Exception {
        cluster.execute("CREATE TABLE early (id int)");
        LocalCluster nodes = cluster.nodes();
        Path data = nodes.namingFolder().getParent();
        cluster.stop();
        copy(data.resolve("zookeeper"), folder.resolve("old"));
        Star.load(cluster);
        long segments = Star.storedSegments(Star.database(cluster));
        cluster.stop();

        WorkerOptions naming = nodes.nodeOptions(nodes.namingFolder());
        WorkerOptions worker = nodes.nodeOptions(nodes.workerFolder(0));
        try (EmbeddedZooKeeper empty = zooKeeperIn(folder.resolve("empty"), naming)) {
            assertThatThrownBy(() -> Database.start(new DatabaseOptions(naming, empty.connectString(), 2)))
                    .hasMessageContaining("does not hold");
            assertThatThrownBy(() -> WorkerNode.start(worker, empty.connectString(), true))
                    .hasMessageContaining("does not hold");
        }
        try (EmbeddedZooKeeper old = zooKeeperIn(folder.resolve("old"), naming);
                WorkerNode _ = WorkerNode.start(worker, old.connectString(), true)) {
            assertThatThrownBy(() -> Database.start(new DatabaseOptions(naming, old.connectString(), 2)))
                    .hasMessageContaining("refuses");
            // A naming node with an empty disk knows no better. Its commits soon take the version past the lost ones.
            DatabaseOptions fresh =
                    new DatabaseOptions(nodes.nodeOptions(folder.resolve("naming")), old.connectString(), 2);
            try (Database database = Database.start(fresh)) {
                Star.soon()
                        .until(() -> database.membership().nodes().stream()
                                .anyMatch(node -> String.valueOf(node.problem()).contains("refuses")));
                IntStream.range(0, 20).forEach(value -> database.setSetting("join.grid.maxrow", "" + value));
            }
            try (Database database = Database.start(fresh)) {
                database.reconcile();
                assertThat(database.liveWorkers()).isZero();
            }
        }

        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
        assertThat(Star.storedSegments(Star.database(cluster))).isEqualTo(segments);
    }

    private static EmbeddedZooKeeper zooKeeperIn(Path data, WorkerOptions node) {
        return EmbeddedZooKeeper.start(ZooKeeperOptions.standalone(data, node.listen()));
    }

    private static void copy(Path from, Path to) throws IOException {
        for (Path file : MoreFiles.fileTraverser().depthFirstPreOrder(from)) {
            Files.copy(file, to.resolve(from.relativize(file)));
        }
    }
}
