package dev.mart.common.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// One end of a connection: it sees the handshake through, exchanges heartbeats, and closes on any fault.
abstract sealed class Connection extends SimpleChannelInboundHandler<Frame> permits ClientConnection, ServerConnection {
    /// Silence is counted in beats, not by the clock, so that a pause of our own is not blamed on the peer.
    private static final int BEATS_PER_SILENCE_LIMIT = 8;

    final Handshake handshake;
    final Channel channel;
    private final Network network;
    private final FrameDecoder decoder = new FrameDecoder();
    private boolean trusted;
    private int silentBeats;
    private @Nullable Throwable fault;

    Connection(Network network, Channel channel) {
        this.network = network;
        this.channel = channel;
        handshake = new Handshake(network.secret, () -> NodeTls.binding(channel));
    }

    /// Takes a frame of the handshake, and calls [#trust] after the last.
    abstract void onHandshake(Frame frame);

    abstract void onFrame(Frame frame);

    /// `fault` is null if the connection just closed.
    abstract void onClosed(@Nullable Throwable fault);

    /// How many times the silence limit this end allows a peer that it trusts.
    abstract int silenceLimits();

    final void install() {
        long beat = network.silenceLimit.toNanos() / BEATS_PER_SILENCE_LIMIT;
        channel.pipeline().addLast(new IdleStateHandler(beat, beat, 0, TimeUnit.NANOSECONDS), decoder, this);
    }

    final void trust() {
        trusted = true;
        decoder.allowLargeFrames();
    }

    /// Any thread may send. A failed write closes the connection.
    final void send(Frame frame) {
        ByteBuf bytes = frame.encode();
        if (frame.call() != 0) {
            network.sent.add(bytes.readableBytes());
        }
        var _ = channel.writeAndFlush(bytes, channel.voidPromise());
    }

    @Override
    public final void channelActive(ChannelHandlerContext context) {
        onConnected();
    }

    void onConnected() {}

    @Override
    protected final void channelRead0(ChannelHandlerContext context, Frame frame) {
        if (fault != null) {
            return;
        }
        if (!trusted) {
            onHandshake(frame);
        } else if (frame.kind() != Frame.Kind.HEARTBEAT) {
            network.received.add(frame.bytes());
            onFrame(frame);
        }
    }

    @Override
    public final void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (!(event instanceof IdleStateEvent idle)) {
            return;
        }
        if (idle.state() == IdleState.READER_IDLE) {
            silentBeats = idle.isFirst() && trusted ? 1 : silentBeats + 1;
            int limits = trusted ? silenceLimits() : 1;
            if (silentBeats >= BEATS_PER_SILENCE_LIMIT * limits) {
                exceptionCaught(
                        context,
                        new IOException("it has been silent for " + limits * network.silenceLimit.toMillis() + " ms"));
            }
        } else if (trusted) {
            send(Frame.of(Frame.Kind.HEARTBEAT));
        }
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (fault == null) {
            fault = cause;
        }
        var _ = channel.close();
    }

    @Override
    public final void channelInactive(ChannelHandlerContext context) {
        onClosed(fault);
    }

    static CorruptedFrameException unexpected(Frame frame) {
        return new CorruptedFrameException("it sent an unexpected " + frame.kind());
    }
}
