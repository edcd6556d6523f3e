package dev.mart.server.cluster;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Range;
import dev.mart.node.WorkerOptions;
import dev.mart.server.catalog.ZooKeeperClients;
import java.time.Duration;

/// How to run a naming node's database.
///
/// @param node its embedded worker, whose data folder is the naming node's own
/// @param zooKeeper ZooKeeper's servers, as `host:port,...`
/// @param replicas how many workers hold each fragment; only the first start of a cluster reads it
/// @param catchUpInterval how often workers are told to fetch the segments that they missed, and to delete the unneeded
/// @param repairGrace how long a worker may be down before its fragments are copied to others
/// @param failoverTimeout how long ZooKeeper lets this node be silent before another may lead
public record DatabaseOptions(
        WorkerOptions node,
        String zooKeeper,
        int replicas,
        Duration catchUpInterval,
        Duration repairGrace,
        Duration failoverTimeout) {
    public static final Duration DEFAULT_CATCH_UP_INTERVAL = Duration.ofSeconds(5);
    public static final Duration DEFAULT_REPAIR_GRACE = Duration.ofMinutes(1);

    public DatabaseOptions {
        checkArgument(replicas >= 1, "replicas must be at least 1");
        checkArgument(
                Range.closed(Duration.ofSeconds(5), ZooKeeperClients.PATIENT_SESSION)
                        .contains(failoverTimeout),
                "the failover timeout must be from 5 to %s seconds",
                ZooKeeperClients.PATIENT_SESSION.toSeconds());
    }

    /// For a naming node with no standby, which gains nothing from giving up early.
    public DatabaseOptions(
            WorkerOptions node, String zooKeeper, int replicas, Duration catchUpInterval, Duration repairGrace) {
        this(node, zooKeeper, replicas, catchUpInterval, repairGrace, ZooKeeperClients.PATIENT_SESSION);
    }

    public DatabaseOptions(WorkerOptions node, String zooKeeper, int replicas, Duration catchUpInterval) {
        this(node, zooKeeper, replicas, catchUpInterval, DEFAULT_REPAIR_GRACE);
    }

    public DatabaseOptions(WorkerOptions node, String zooKeeper, int replicas) {
        this(node, zooKeeper, replicas, DEFAULT_CATCH_UP_INTERVAL);
    }
}
