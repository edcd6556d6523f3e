package dev.mart.common.message;

import java.util.UUID;

/// The authority that a naming node's requests carry.
///
/// @param epoch grows with each election
/// @param term random for each election, so that a rolled-back ZooKeeper cannot pass for the one that was lost
/// @param catalogVersion the newest version that the leader knows to be committed
public record Leadership(UUID cluster, long epoch, UUID term, long catalogVersion) {
    /// Call once for each election won.
    public static Leadership begin(UUID cluster, long epoch, long catalogVersion) {
        return new Leadership(cluster, epoch, UUID.randomUUID(), catalogVersion);
    }

    public Leadership at(long catalogVersion) {
        return new Leadership(cluster, epoch, term, catalogVersion);
    }
}
