package dev.mart.server.cluster;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.node.WorkerOptions;
import java.time.Duration;

/// How to run a naming node's database.
///
/// @param node its embedded worker, whose data folder is the naming node's own
/// @param zooKeeper ZooKeeper's servers, as `host:port,...`
/// @param replicas how many workers hold each fragment; only the first start of a cluster reads it
/// @param catchUpInterval how often workers are told to fetch the segments that they missed, and to delete the unneeded
/// @param repairGrace how long a worker may be down before its fragments are copied to others
public record DatabaseOptions(
        WorkerOptions node, String zooKeeper, int replicas, Duration catchUpInterval, Duration repairGrace) {
    public static final Duration DEFAULT_CATCH_UP_INTERVAL = Duration.ofSeconds(5);
    public static final Duration DEFAULT_REPAIR_GRACE = Duration.ofMinutes(1);

    public DatabaseOptions {
        checkArgument(replicas >= 1, "replicas must be at least 1");
    }

    public DatabaseOptions(WorkerOptions node, String zooKeeper, int replicas, Duration catchUpInterval) {
        this(node, zooKeeper, replicas, catchUpInterval, DEFAULT_REPAIR_GRACE);
    }

    public DatabaseOptions(WorkerOptions node, String zooKeeper, int replicas) {
        this(node, zooKeeper, replicas, DEFAULT_CATCH_UP_INTERVAL);
    }
}
