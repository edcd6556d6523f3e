package dev.mart.server.catalog;

import dev.mart.common.catalog.Placement;
import java.util.UUID;

/// What is settled when a cluster is made.
///
/// @param format the version of the znode layout
/// @param replicas how many workers hold each fragment, once there are that many
public record ClusterIdentity(int format, UUID id, int fragments, int replicas) {
    public static final int FORMAT = 1;

    public static ClusterIdentity ofNewCluster(int replicas) {
        return new ClusterIdentity(FORMAT, UUID.randomUUID(), Placement.DEFAULT_FRAGMENTS, replicas);
    }
}
