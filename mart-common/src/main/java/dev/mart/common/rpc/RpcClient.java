package dev.mart.common.rpc;

import dev.mart.common.message.Peer;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/// Calls other nodes, over one connection to each, which is opened when needed.
///
/// A call fails with the error that the peer raised, with 28000 if the peer has another secret, or with 08006 as
/// soon as the connection closes or falls silent. Its future completes on Netty's thread: wait for it with
/// [Calls#await], and chain nothing to it that waits or computes.
public final class RpcClient implements AutoCloseable {
    /// A dead or paused peer is noticed much sooner; this is for one that is alive but stuck, as on a hung disk.
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);

    private final Network network;
    private final Map<Peer, ClientConnection> connections = new ConcurrentHashMap<>();
    private volatile boolean closed;

    public RpcClient(Network network) {
        this.network = network;
    }

    public <R extends Reply> CompletableFuture<R> call(Peer peer, Request<R> request) {
        return call(peer, request, DEFAULT_TIMEOUT);
    }

    public <R extends Reply> CompletableFuture<R> call(Peer peer, Request<R> request, Duration timeout) {
        return callWithoutTimeout(peer, request).orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    /// For a call that takes as long as its query does.
    @SuppressWarnings("unchecked") // A node answers each request with the reply that it declares.
    public <R extends Reply> CompletableFuture<R> callWithoutTimeout(Peer peer, Request<R> request) {
        return (CompletableFuture<R>) connectionTo(peer).call(request);
    }

    /// Finds out which node listens at an address.
    public CompletableFuture<Peer> identify(String host, int port) {
        ClientConnection connection = ClientConnection.open(network, host, port, null);
        return connection.peerId().whenComplete((_, _) -> connection.close()).thenApply(id -> new Peer(id, host, port));
    }

    private ClientConnection connectionTo(Peer peer) {
        ClientConnection connection = connections.get(peer);
        if (connection == null || connection.isClosed()) {
            connections.values().removeIf(ClientConnection::isClosed);
            connection = connections.computeIfAbsent(
                    peer, _ -> ClientConnection.open(network, peer.host(), peer.port(), peer.id()));
        }
        if (closed) {
            connection.close();
        }
        return connection;
    }

    @Override
    public void close() {
        closed = true;
        connections.values().forEach(ClientConnection::close);
    }
}
