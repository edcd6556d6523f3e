package dev.mart.common.rpc;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Failure;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import io.netty.channel.Channel;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The end of a connection that answers calls.
final class ServerConnection extends Connection {
    private static final Logger LOG = LoggerFactory.getLogger(ServerConnection.class);

    private final UUID id;
    private final RpcServer.Handler handler;
    private final Map<Long, CompletableFuture<?>> unanswered = new ConcurrentHashMap<>();

    ServerConnection(Network network, Channel channel, UUID id, RpcServer.Handler handler) {
        super(network, channel);
        this.id = id;
        this.handler = handler;
    }

    /// Nothing waits for a silent caller. A leader that stalls, but not for long enough to be replaced, should wake to
    /// find its calls answered, and not all its workers lost at once.
    @Override
    int silenceLimits() {
        return 3;
    }

    @Override
    void onConnected() {
        send(handshake.challenge());
    }

    @Override
    void onHandshake(Frame frame) {
        try {
            send(handshake.welcome(frame, id));
        } catch (SqlError e) {
            send(Frame.of(Frame.Kind.REFUSAL));
            throw e;
        }
        trust();
    }

    @Override
    void onFrame(Frame frame) {
        if (frame.kind() != Frame.Kind.REQUEST) {
            throw unexpected(frame);
        }
        long call = frame.call();
        Request<?> request = RecordCodec.decode(Request.class, frame.pieces());
        CompletableFuture<? extends Reply> answer;
        try {
            answer = handler.handle(request);
        } catch (RuntimeException e) {
            fail(call, e);
            return;
        }
        unanswered.put(call, answer);
        var _ = answer.whenComplete((reply, failure) -> {
            unanswered.remove(call);
            if (answer.isCancelled()) {
                return;
            }
            if (failure != null) {
                fail(call, failure);
                return;
            }
            try {
                send(new Frame(Frame.Kind.REPLY, call, RecordCodec.encode(Reply.class, reply)));
            } catch (RuntimeException | OutOfMemoryError e) {
                fail(call, e);
            }
        });
    }

    private void fail(long call, Throwable failure) {
        SqlError error = Calls.errorOf(failure);
        if (error.state() == SqlState.INTERNAL_ERROR) {
            LOG.error("A request from {} failed", channel.remoteAddress(), error);
        }
        send(new Frame(Frame.Kind.FAILURE, call, RecordCodec.encode(Failure.class, Failure.of(error))));
    }

    @Override
    void onClosed(@Nullable Throwable fault) {
        if (fault != null && !(fault instanceof SocketException || fault instanceof ClosedChannelException)) {
            LOG.warn("Closed the connection from {}: {}", channel.remoteAddress(), fault.getMessage());
        }
        unanswered.values().forEach(answer -> answer.cancel(false));
    }
}
