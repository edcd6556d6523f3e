package dev.mart.common.rpc;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.InetSocketAddress;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/// Listens for other nodes, and answers those that prove the cluster secret.
public final class RpcServer implements AutoCloseable {
    public interface Handler {
        /// Runs on Netty's thread, in the order that each connection's requests arrive, so it must not wait or
        /// compute. The answer is cancelled if the connection closes first.
        CompletableFuture<? extends Reply> handle(Request<?> request);
    }

    private final ChannelGroup channels = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE, true);
    private final InetSocketAddress address;

    /// Port 0 in `listen` picks a free one. `id` is who clients are told that they have reached.
    public RpcServer(Network network, InetSocketAddress listen, UUID id, Handler handler) {
        if (network.tlsMode.covers(listen.getAddress())) {
            var _ = network.tls.get();
        }
        ChannelFuture bound = new ServerBootstrap()
                .group(Network.EVENT_LOOPS)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channels.add(channel);
                        if (network.tlsMode.covers(((InetSocketAddress) channel.remoteAddress()).getAddress())) {
                            network.tls.get().secureServer(channel);
                        }
                        new ServerConnection(network, channel, id, handler).install();
                    }
                })
                .bind(listen)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw SqlError.of(
                            SqlState.IO_ERROR,
                            "could not listen on %s:%d: %s",
                            listen.getHostString(),
                            listen.getPort(),
                            bound.cause().getMessage())
                    .causedBy(bound.cause());
        }
        channels.add(bound.channel());
        address = (InetSocketAddress) bound.channel().localAddress();
    }

    public int port() {
        return address.getPort();
    }

    @Override
    public void close() {
        var _ = channels.close().awaitUninterruptibly();
    }
}
