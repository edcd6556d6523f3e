package dev.mart.server.catalog;

import java.util.UUID;

/// A worker that was added to the cluster, whether or not it is running.
///
/// @param address where it was when its state last changed, as `host:port`; only for messages, since workers move
public record Member(UUID id, String address, State state) {
    public enum State {
        /// It is receiving the dimensions and its share of the fragments.
        JOINING,
        ACTIVE,
        /// It is handing its fragments over, and no write relies on it any more.
        DRAINING,
        /// It holds nothing that the cluster needs. The record keeps it from joining again unasked.
        REMOVED
    }

    /// Whether it may own fragments, and counts as holding a copy of a write.
    public boolean stores() {
        return state == State.JOINING || state == State.ACTIVE;
    }

    public Member in(State state) {
        return new Member(id, address, state);
    }
}
