package dev.mart.server.cluster;

import com.google.common.net.HostAndPort;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Peer;
import dev.mart.node.Worker;
import dev.mart.node.WorkerOptions;
import dev.mart.server.catalog.ClusterIdentity;
import dev.mart.server.catalog.StateReader;
import dev.mart.server.catalog.ZooKeeperClients;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.apache.curator.framework.CuratorFramework;

/// What workers and naming nodes both have: a running worker, its address and a connection to ZooKeeper.
record ClusterNode(Worker worker, Peer self, CuratorFramework zooKeeper) implements AutoCloseable {
    /// Waits for ZooKeeper, and refuses one that holds another cluster than the data folder belongs to, or none.
    static ClusterNode start(WorkerOptions options, String zooKeeperServers, Duration session) {
        Worker worker = Worker.start(options);
        CuratorFramework zooKeeper = null;
        try {
            zooKeeper = ZooKeeperClients.connect(zooKeeperServers, options, session);
            UUID cluster = worker.status().cluster();
            Optional<UUID> found = StateReader.identity(zooKeeper).map(ClusterIdentity::id);
            if (cluster != null && !found.equals(Optional.of(cluster))) {
                throw SqlError.of(
                                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                                "data folder \"%s\" belongs to a cluster that ZooKeeper at %s does not hold",
                                options.data(),
                                zooKeeperServers)
                        .hint("Check the ZooKeeper address. If its data is lost, restore a backup into a new cluster"
                                + " with empty data folders.");
            }
            HostAndPort address = options.advertise()
                    .orElseGet(() ->
                            HostAndPort.fromHost(reachableHost(options.listen().getAddress())));
            return new ClusterNode(
                    worker,
                    new Peer(worker.id(), address.getHost(), address.getPortOrDefault(worker.port())),
                    zooKeeper);
        } catch (RuntimeException e) {
            try (worker;
                    CuratorFramework _ = zooKeeper) {
                throw e;
            }
        }
    }

    private static String reachableHost(InetAddress listen) {
        try {
            return (listen.isAnyLocalAddress() ? InetAddress.getLocalHost() : listen).getHostAddress();
        } catch (UnknownHostException e) {
            throw SqlError.of(SqlState.IO_ERROR, "could not find this host's address: %s", e.getMessage())
                    .hint("Give --listen the address at which other nodes reach this one.")
                    .causedBy(e);
        }
    }

    /// The worker stops first, so that the leader finds it gone when ZooKeeper says that it has left.
    @Override
    public void close() {
        try (zooKeeper) {
            worker.close();
        }
    }
}
