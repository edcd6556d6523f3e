package dev.mart.common.rpc;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Failure;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import io.netty.channel.Channel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The end of a connection that makes calls, any number at once. They leave in the order that they were made.
final class ClientConnection extends Connection {
    private final String address;
    private final @Nullable UUID expectedId;
    private final CompletableFuture<UUID> peerId = new CompletableFuture<>();
    private final Map<Long, CompletableFuture<Reply>> pending = new ConcurrentHashMap<>();
    private final AtomicLong calls = new AtomicLong();
    /// The calls made before the handshake ended. Guarded by `this`.
    private final List<Frame> held = new ArrayList<>();
    private volatile boolean open;
    private volatile @Nullable Failure closedBy;

    private ClientConnection(Network network, Channel channel, String address, @Nullable UUID expectedId) {
        super(network, channel);
        this.address = address;
        this.expectedId = expectedId;
    }

    /// Returns at once; whatever goes wrong fails the calls.
    static ClientConnection open(Network network, String host, int port, @Nullable UUID expectedId) {
        NioSocketChannel channel = new NioSocketChannel();
        channel.config().setTcpNoDelay(true).setConnectTimeoutMillis((int) network.silenceLimit.toMillis());
        var connection = new ClientConnection(
                network, channel, HostAndPort.fromParts(host, port).toString(), expectedId);
        connection.install();
        var _ = Network.EVENT_LOOPS.register(channel);
        // Looking up a name can block for seconds, which neither the caller nor Netty's thread may.
        Thread.ofPlatform().daemon().name("mart-connect").start(() -> {
            try {
                var address = new InetSocketAddress(InetAddress.getByName(host), port);
                if (network.tlsMode.covers(address.getAddress())) {
                    network.tls.get().secureClient(channel);
                }
                var _ = channel.connect(address).addListener(connected -> {
                    if (!connected.isSuccess()) {
                        connection.abandon(connected.cause());
                    }
                });
            } catch (IOException | RuntimeException e) {
                connection.abandon(e);
            }
        });
        return connection;
    }

    CompletableFuture<UUID> peerId() {
        return peerId;
    }

    boolean isClosed() {
        return closedBy != null;
    }

    CompletableFuture<Reply> call(Request<?> request) {
        long call = calls.incrementAndGet();
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        pending.put(call, reply);
        var _ = reply.whenComplete((_, _) -> pending.remove(call));
        try {
            Frame frame = new Frame(Frame.Kind.REQUEST, call, RecordCodec.encode(Request.class, request));
            if (open || !hold(frame)) {
                send(frame);
            }
        } catch (SqlError e) {
            reply.completeExceptionally(e);
        }
        Failure failure = closedBy;
        if (failure != null) {
            reply.completeExceptionally(failure.toError());
        }
        return reply;
    }

    void close() {
        var _ = channel.close();
    }

    private void abandon(Throwable cause) {
        onClosed(cause);
        close();
    }

    private synchronized boolean hold(Frame frame) {
        frame.checkSize();
        return !open && held.add(frame);
    }

    @Override
    int silenceLimits() {
        return 1;
    }

    @Override
    void onHandshake(Frame frame) {
        if (!handshake.hasProved()) {
            send(handshake.prove(frame));
            return;
        }
        UUID id = handshake.accept(frame);
        if (expectedId != null && !expectedId.equals(id)) {
            throw SqlError.of(SqlState.CONNECTION_FAILURE, "node %s answers there, not %s", id, expectedId);
        }
        trust();
        synchronized (this) {
            held.forEach(this::send);
            held.clear();
            open = true;
        }
        peerId.complete(id);
    }

    @Override
    void onFrame(Frame frame) {
        CompletableFuture<Reply> reply = pending.get(frame.call());
        if (frame.kind() != Frame.Kind.REPLY && frame.kind() != Frame.Kind.FAILURE) {
            throw unexpected(frame);
        }
        if (reply == null) {
            return;
        } // The caller gave up.
        if (frame.kind() == Frame.Kind.REPLY) {
            reply.complete(RecordCodec.decode(Reply.class, frame.pieces()));
        } else {
            reply.completeExceptionally(
                    RecordCodec.decode(Failure.class, frame.pieces()).toError());
        }
    }

    @Override
    void onClosed(@Nullable Throwable fault) {
        Throwable cause = fault == null ? null : causeOf(fault);
        String reason = cause == null || cause.getMessage() == null ? "the connection closed" : cause.getMessage();
        SqlError refusal =
                cause instanceof SqlError error && error.state() == SqlState.INVALID_AUTHORIZATION_SPECIFICATION
                        ? error
                        : null;
        Failure failure = new Failure(
                refusal == null ? SqlState.CONNECTION_FAILURE : refusal.state(),
                "could not reach the node at " + address + ": " + reason,
                null,
                refusal == null ? null : refusal.hint(),
                null);
        closedBy = failure;
        peerId.completeExceptionally(failure.toError());
        pending.values().forEach(reply -> reply.completeExceptionally(failure.toError()));
    }

    /// A certificate that the cluster's authority did not sign comes from another secret.
    private static Throwable causeOf(Throwable fault) {
        return Iterables.any(Throwables.getCausalChain(fault), CertificateException.class::isInstance)
                ? Handshake.wrongSecret()
                : Throwables.getRootCause(fault);
    }
}
