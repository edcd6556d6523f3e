package dev.mart.server.cluster;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Request;
import dev.mart.common.rpc.Calls;
import dev.mart.node.Worker;
import dev.mart.node.WorkerOptions;
import dev.mart.server.catalog.Znodes;
import dev.mart.server.catalog.ZooKeeperClients;
import dev.mart.server.leader.Announcement;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;

/// A worker that is announced in ZooKeeper, where the leader finds it.
public final class WorkerNode implements AutoCloseable {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration TWIN_TIMEOUT = Duration.ofSeconds(3);

    private final ClusterNode node;
    private final String path;
    private final byte[] announcement;
    private final ScheduledExecutorService thread = Chore.newThread("mart-announcer");

    private WorkerNode(ClusterNode node, boolean join) {
        this.node = node;
        path = Znodes.child(Znodes.LIVE, node.self().id());
        announcement =
                Znodes.encode(new Announcement(node.self(), join, node.worker().dimensionBytes()));
    }

    /// Waits for ZooKeeper, starts a worker and announces its address. With `join` it asks to be given fragments.
    /// It fails if a running worker has the same id.
    public static WorkerNode start(WorkerOptions options, String zooKeeper, boolean join) {
        WorkerNode started =
                new WorkerNode(ClusterNode.start(options, zooKeeper, ZooKeeperClients.PATIENT_SESSION), join);
        try {
            ZooKeeperClients.patiently(() -> ZooKeeperClients.call(started::isAnnounced));
        } catch (RuntimeException e) {
            started.close();
            throw e;
        }
        Chore announcing = new Chore("Announcing this worker", started.thread, started::announce);
        announcing.request();
        announcing.repeatEvery(CHECK_INTERVAL);
        return started;
    }

    public Worker worker() {
        return node.worker();
    }

    /// Makes sure that the worker's znode belongs to the present session. One left by an earlier run or an expired
    /// session is replaced at once, without waiting for ZooKeeper to remove it.
    private void announce() {
        CuratorFramework zooKeeper = node.zooKeeper();
        ZooKeeperClients.call(() -> {
            if (isAnnounced()) {
                return path;
            }
            zooKeeper.delete().quietly().forPath(path);
            return zooKeeper
                    .create()
                    .creatingParentsIfNeeded()
                    .withMode(CreateMode.EPHEMERAL)
                    .forPath(path, announcement);
        });
    }

    /// Whether the present session has the worker's znode. It fails if another running worker has it.
    private boolean isAnnounced() throws Exception {
        Stat stat = new Stat();
        byte[] data;
        try {
            data = node.zooKeeper().getData().storingStatIn(stat).forPath(path);
        } catch (KeeperException.NoNodeException _) {
            return false;
        }
        if (stat.getEphemeralOwner()
                == node.zooKeeper().getZookeeperClient().getZooKeeper().getSessionId()) {
            return true;
        }
        requireNoTwinAt(Znodes.decode(path, data, Announcement.class).peer());
        return false;
    }

    /// Two workers with one id would take turns to receive its writes, and neither would have them all. The address
    /// of an earlier run may well lead to this one.
    private void requireNoTwinAt(Peer announced) {
        UUID own = worker().status().run();
        if (Calls.await(worker().client()
                .call(announced, new Request.GetStatus(), TWIN_TIMEOUT)
                .handle((reply, failure) ->
                        failure == null && !reply.status().run().equals(own)))) {
            throw SqlError.of(
                            SqlState.OBJECT_IN_USE,
                            "worker %s is already running at %s",
                            announced.id(),
                            announced.address())
                    .hint("One data folder is a copy of the other. Start a new worker on an empty folder.");
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
        node.close();
    }
}
