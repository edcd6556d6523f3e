package dev.mart.server.placement;

import dev.mart.common.message.NodeStatus;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A worker as an operator sees it.
///
/// @param live whether it answers the leader
/// @param fragments how many fragments it owns
/// @param targetFragments how many it will own once the cluster is balanced; the two show how far a move has come
/// @param status its counters, if it is live
/// @param problem why it is not live although it runs, or cannot take the copies that are to move to it
public record NodeInfo(
        UUID id,
        String address,
        State state,
        boolean live,
        int fragments,
        int targetFragments,
        @Nullable NodeStatus status,
        @Nullable String problem) {
    public enum State {
        /// It is running, and has not been added or has been removed.
        WAITING,
        JOINING,
        ACTIVE,
        DRAINING
    }
}
