package dev.mart.common.message;

import com.google.common.net.HostAndPort;
import java.util.UUID;

/// A node, which is the id in its data folder, and where it was last known to listen.
public record Peer(UUID id, String host, int port) {
    public String address() {
        return HostAndPort.fromParts(host, port).toString();
    }

    @Override
    public String toString() {
        return id + " at " + address();
    }
}
