package dev.mart.server.leader;

import dev.mart.common.message.Peer;

/// What a running worker says of itself, in an ephemeral znode. With `join` it asks to be added to the cluster.
///
/// @param dimensionBytes the memory that it has for dimensions
public record Announcement(Peer peer, boolean join, long dimensionBytes) {}
