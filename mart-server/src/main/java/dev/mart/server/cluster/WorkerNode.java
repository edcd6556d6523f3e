package dev.mart.server.cluster;

import dev.mart.node.Worker;
import dev.mart.node.WorkerOptions;
import dev.mart.server.catalog.Znodes;
import dev.mart.server.catalog.ZooKeeperClients;
import dev.mart.server.leader.Announcement;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.data.Stat;

/// A worker that is announced in ZooKeeper, where the leader finds it.
public final class WorkerNode implements AutoCloseable {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    private final ClusterNode node;
    private final byte[] announcement;
    private final ScheduledExecutorService thread = Chore.newThread("mart-announcer");

    private WorkerNode(ClusterNode node, boolean join) {
        this.node = node;
        announcement =
                Znodes.encode(new Announcement(node.self(), join, node.worker().dimensionBytes()));
    }

    /// Waits for ZooKeeper, starts a worker and announces its address. With `join` it asks to be given fragments.
    public static WorkerNode start(WorkerOptions options, String zooKeeper, boolean join) {
        WorkerNode started =
                new WorkerNode(ClusterNode.start(options, zooKeeper, ZooKeeperClients.PATIENT_SESSION), join);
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
        String path = Znodes.child(Znodes.LIVE, node.self().id());
        ZooKeeperClients.call(() -> {
            Stat stat = zooKeeper.checkExists().forPath(path);
            if (stat != null
                    && stat.getEphemeralOwner()
                            == zooKeeper.getZookeeperClient().getZooKeeper().getSessionId()) {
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

    @Override
    public void close() {
        thread.shutdownNow();
        node.close();
    }
}
