package dev.mart.server.pgwire;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Passes frames from Netty's thread to the connection's. It stops reading the socket while too many wait.
final class Inbox extends SimpleChannelInboundHandler<Frame> {
    /// How long a wait for the client goes without asking whether it should give up.
    static final long POLL_MILLIS = 100;

    private static final int MAX_WAITING_BYTES = 1 << 20;
    private static final int OVERHEAD_BYTES = 64;

    private final Channel channel;
    private final InetAddress client;
    private final Queue<Frame> frames = new ArrayDeque<>();
    private long waitingBytes;
    private boolean paused;
    private volatile @Nullable SqlError endReason;
    private Consumer<SqlError> onEnd = _ -> {};

    Inbox(Channel channel) {
        this.channel = channel;
        client = ((InetSocketAddress) channel.remoteAddress()).getAddress();
    }

    InetAddress client() {
        return client;
    }

    synchronized boolean isEmpty() {
        return frames.isEmpty();
    }

    /// Waits for the next frame, or throws why there will be none.
    Frame take() {
        return take(null);
    }

    /// As [#take()], but calls `check` now and then, which may throw to give up.
    synchronized Frame take(@Nullable Runnable check) {
        while (frames.isEmpty() && endReason == null) {
            if (check != null) {
                check.run();
            }
            try {
                wait(check == null ? 0 : POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw end(SqlError.of(SqlState.ADMIN_SHUTDOWN, "the connection was interrupted")
                        .causedBy(e));
            }
        }
        if (endReason != null) {
            throw endReason;
        }
        Frame frame = frames.remove();
        waitingBytes -= frame.body().length + OVERHEAD_BYTES;
        if (waitingBytes < MAX_WAITING_BYTES / 2) {
            pause(false);
        }
        return frame;
    }

    /// Ends the connection, from any thread, and returns the first reason that was given for that.
    @CanIgnoreReturnValue
    SqlError end(SqlError reason) {
        Consumer<SqlError> listener;
        synchronized (this) {
            if (endReason != null) {
                return endReason;
            }
            endReason = reason;
            frames.clear();
            pause(false);
            notifyAll();
            listener = onEnd;
        }
        listener.accept(reason);
        return reason;
    }

    synchronized void onEnd(Consumer<SqlError> listener) {
        onEnd = listener;
    }

    @Nullable
    SqlError endReason() {
        return endReason;
    }

    @Override
    protected synchronized void channelRead0(ChannelHandlerContext context, Frame frame) {
        if (endReason == null) {
            frames.add(frame);
            waitingBytes += frame.body().length + OVERHEAD_BYTES;
            if (waitingBytes > MAX_WAITING_BYTES) {
                pause(true);
            }
        }
    }

    @Override
    public synchronized void channelReadComplete(ChannelHandlerContext context) {
        notifyAll();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        end(lost());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        end(Iterables.any(causes, IOException.class::isInstance) ? lost() : SqlError.from(causes.getLast()));
    }

    static SqlError lost() {
        return SqlError.of(SqlState.CONNECTION_FAILURE, "connection to client lost");
    }

    private void pause(boolean pause) {
        if (paused != pause) {
            paused = pause;
            // Applied by Netty's thread, so that a late pause cannot undo the resumption that followed it.
            channel.eventLoop().execute(() -> channel.config().setAutoRead(!pause));
        }
    }
}
