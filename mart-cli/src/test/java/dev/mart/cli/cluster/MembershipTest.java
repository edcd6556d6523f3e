package dev.mart.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import dev.mart.cli.harness.Programs;
import dev.mart.cli.local.LocalCluster;
import dev.mart.cli.testing.TestCluster;
import dev.mart.common.error.SqlError;
import dev.mart.common.message.Leadership;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Request;
import dev.mart.common.rpc.Calls;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.node.Worker;
import dev.mart.node.WorkerOptions;
import dev.mart.server.catalog.Znodes;
import dev.mart.server.catalog.ZooKeeperClients;
import dev.mart.server.cluster.Database;
import dev.mart.server.cluster.WorkerNode;
import dev.mart.server.leader.Announcement;
import dev.mart.server.placement.Membership;
import dev.mart.server.placement.NodeInfo;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.CreateMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class MembershipTest {
    @RegisterExtension
    final TestCluster cluster = TestCluster.ofWorkers(2);

    @Test
    void aWorkerGetsItsShareAndGivesItBackWhileReadsAndWritesGoOn() throws Exception {
        Star.load(cluster.withReplicas(2));
        cluster.execute("CREATE TABLE tick (id int) FRAGMENT BY (id)");
        Database database = Star.database(cluster);
        Membership membership = database.membership();
        AtomicInteger ticks = new AtomicInteger();
        String coLocated = "SELECT count(*) FROM tick JOIN sale USING (id)";
        cluster.execute("SET join.broadcast.maxrow = 0");
        cluster.assertQuery("EXPLAIN " + coLocated).anyMatch(line -> line.contains("co-located"));
        Runnable readAndWrite = () -> {
            cluster.execute("INSERT INTO tick VALUES (" + ticks.incrementAndGet() + ")");
            cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
            assertThat(cluster.queryLong(coLocated)).isEqualTo(ticks.get());
        };

        try (WorkerNode node = start(cluster.nodes().nodeOptions(cluster.nodes().workerFolder(2)))) {
            String id = node.worker().id().toString();
            Star.soon().until(() -> membership.nodes().size() == 3);
            assertThat(membership.find(id).state()).isEqualTo(NodeInfo.State.WAITING);
            membership.add(addressOf(node));
            membership.add(addressOf(node));
            awaitState(id, NodeInfo.State.ACTIVE, readAndWrite);
            assertThat(membership.nodes()).extracting(NodeInfo::fragments).containsExactlyInAnyOrder(21, 21, 22);
            assertThat(Star.holders(database, "shop", 0)).contains(node.worker().id());
            database.reconcile();
            Star.assertOnOwnersOnly(database, 2);

            membership.drain(addressOf(node).toString());
            awaitState(id, NodeInfo.State.WAITING, readAndWrite);
        }
        cluster.nodes().stopWorker(0);
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
        assertThat(cluster.queryLong("SELECT count(*) FROM tick")).isEqualTo(ticks.get());
    }

    @Test
    void onlyTheShareOfAJoiningWorkerMoves() throws Exception {
        Star.load(cluster);
        Worker joiner = cluster.nodes().startWorker(2);
        cluster.nodes().awaitReady();

        int share = Star.database(cluster).placement().fragmentsOf(joiner.id()).size();
        assertThat(share).isEqualTo(10);
        assertThat(cluster.nodes().workers())
                .extracting(worker -> worker.status().fetchedSegments())
                .containsExactly(0L, 0L, share + 1L);
        cluster.restart();
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
    }

    @Test
    void aFullDiskRefusesWritesAndItsShareAndSaysSo() throws Exception {
        Star.load(cluster.withReplicas(2));
        LocalCluster nodes = cluster.nodes();
        Membership membership = Star.database(cluster).membership();
        try (WorkerNode joiner = start(withFullDisk(2))) {
            String id = membership.add(addressOf(joiner)).id().toString();
            Star.soon()
                    .until(() -> String.valueOf(membership.find(id).problem()).contains("is full"));
            assertThat(membership.find(id).fragments()).isZero();
            membership.drain(id);
            awaitState(id, NodeInfo.State.WAITING, () -> {});
        }

        nodes.stopWorker(0);
        try (WorkerNode full = start(withFullDisk(0))) {
            Star.soon()
                    .until(() -> membership.nodes().stream()
                            .anyMatch(node -> node.live()
                                    && node.address().equals(addressOf(full).toString())));
            cluster.assertFails("53100", "INSERT INTO sale VALUES (1, 1)");
            cluster.assertFails("53100", "INSERT INTO shop VALUES (2, 'Pune')");
            cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
            cluster.execute("DROP TABLE sale");
        }
        nodes.startWorker(0);
    }

    private WorkerOptions withFullDisk(int worker) {
        WorkerOptions usual = cluster.nodes().nodeOptions(cluster.nodes().workerFolder(worker));
        return new WorkerOptions(
                usual.data(), usual.listen(), usual.secret(), usual.memory(), usual.silenceLimit(), Long.MAX_VALUE);
    }

    @Test
    void theLastCopyAndTheLastWorkerCannotBeRemoved() throws Exception {
        Star.load(cluster);
        Membership membership = Star.database(cluster).membership();
        String first = cluster.nodes().worker(0).id().toString();
        cluster.nodes().stopWorker(0);
        Star.soon().until(() -> !membership.find(first).live());
        assertRefused(() -> membership.drain(first), "last copy");

        cluster.nodes().startWorker(0);
        cluster.nodes().awaitReady();
        membership.drain(first);
        assertRefused(() -> membership.drain(cluster.nodes().worker(1).id().toString()), "the last one");
        awaitState(first, NodeInfo.State.WAITING, () -> {});
        cluster.nodes().stopWorker(0);
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
    }

    @Test
    void whatIsNotAWorkerOfThisClusterIsRefused(@TempDir Path folder) throws Exception {
        Membership membership = Star.database(cluster).membership();
        WorkerOptions options = cluster.nodes().nodeOptions(folder.resolve("foreign"));
        WorkerOptions wrongSecret = new WorkerOptions(
                folder.resolve("secret"), options.listen(), new ClusterSecret("another"), options.memory());
        try (Worker foreign = Worker.start(options);
                Worker stranger = Worker.start(wrongSecret);
                Socket unanswered = new Socket()) {
            Calls.await(foreign.call(new Request.Announce(Leadership.begin(UUID.randomUUID(), 1, 0))));
            unanswered.bind(options.listen());
            assertRefused(() -> membership.add(local(foreign.port())), "another cluster");
            assertRefused(() -> membership.add(local(stranger.port())), "secret");
            assertRefused(() -> membership.add(local(unanswered.getLocalPort())), "" + unanswered.getLocalPort());
            assertRefused(
                    () -> membership.add(local(Star.database(cluster).worker().port())), "not a worker");
        }
        assertRefused(() -> start(options), "belongs to a cluster");
        assertRefused(() -> start(wrongSecret), "secret");
        assertThat(membership.nodes()).hasSize(2);
    }

    @Test
    void aCopyOfAWorkersFolderStartsOnlyWhenThatWorkerIsGone(@TempDir Path copy) throws Exception {
        LocalCluster nodes = cluster.nodes();
        Files.copy(nodes.workerFolder(0).resolve("node.properties"), copy.resolve("node.properties"));
        String address = local(nodes.worker(0).port()).toString();
        assertRefused(() -> start(nodes.nodeOptions(copy)), "is already running at " + address);
        Star.load(cluster);
        cluster.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
        nodes.stopWorker(0);
        start(nodes.nodeOptions(copy)).close();
    }

    @Test
    void aWorkerThatCrashedDoesNotTakeItselfForACopy() throws Exception {
        LocalCluster nodes = cluster.nodes();
        Peer before = new Peer(nodes.worker(0).id(), "localhost", Programs.freePort());
        nodes.stopWorker(0);
        WorkerOptions usual = nodes.nodeOptions(nodes.workerFolder(0));
        InetSocketAddress samePort = new InetSocketAddress(usual.listen().getAddress(), before.port());
        try (CuratorFramework crashed =
                ZooKeeperClients.connect(nodes.zooKeeper().connectString(), usual.secret())) {
            crashed.create()
                    .withMode(CreateMode.EPHEMERAL)
                    .forPath(Znodes.child(Znodes.LIVE, before.id()), Znodes.encode(new Announcement(before, false, 1)));
            try (WorkerNode again = start(new WorkerOptions(usual.data(), samePort, usual.secret(), usual.memory()))) {
                Membership membership = Star.database(cluster).membership();
                Star.soon()
                        .until(() -> membership
                                .find(before.id().toString())
                                .address()
                                .equals(addressOf(again).toString()));
            }
        }
    }

    private WorkerNode start(WorkerOptions options) {
        return WorkerNode.start(options, cluster.nodes().zooKeeper().connectString(), false);
    }

    private void awaitState(String id, NodeInfo.State state, Runnable meanwhile) {
        Star.soon().pollInSameThread().until(() -> {
            meanwhile.run();
            return Star.database(cluster).membership().find(id).state() == state;
        });
    }

    private static HostAndPort addressOf(WorkerNode node) {
        return local(node.worker().port());
    }

    private static HostAndPort local(int port) {
        return HostAndPort.fromParts("127.0.0.1", port);
    }

    private static void assertRefused(Runnable action, String reason) {
        assertThatThrownBy(action::run).isInstanceOf(SqlError.class).hasMessageContaining(reason);
    }
}
