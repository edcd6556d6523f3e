package dev.mart.server.pgwire;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.auth.ClientTls;
import dev.mart.server.auth.Passwords;
import dev.mart.server.session.Sessions;
import dev.mart.server.settings.Settings;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;

/// Accepts connections of the PostgreSQL protocol.
public final class SqlListener implements AutoCloseable {
    /// Leaves room beyond the sessions for clients that are signing in, cancelling, or being told of the limit.
    private static final int MAX_SOCKETS = 2 * Settings.MAX_CONNECTIONS;

    /// When to ask whether a silent client's host is still there. The system's own default is after two hours.
    private static final int QUIET_SECONDS = 60;

    private static final int PROBE_SECONDS = 10;
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

    private final Sessions sessions;
    private final Passwords passwords;
    private final ClientTls tls;
    private final EventLoopGroup eventLoop = new MultiThreadIoEventLoopGroup(
            Math.ceilDiv(Runtime.getRuntime().availableProcessors(), 4),
            new DefaultThreadFactory("sql-io", true),
            NioIoHandler.newFactory());

    private final ThreadFactory threads = Sessions.threads("session-");

    private final Map<Connection, Thread> connections = new ConcurrentHashMap<>();
    private final Semaphore sockets = new Semaphore(MAX_SOCKETS);
    private final Channel listener;

    public SqlListener(InetSocketAddress address, ClientTls tls, Sessions sessions, Passwords passwords)
            throws IOException {
        this.sessions = sessions;
        this.passwords = passwords;
        this.tls = tls;
        ChannelFuture bound = new ServerBootstrap()
                .group(eventLoop)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), QUIET_SECONDS)
                .childOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL), PROBE_SECONDS)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            stopEventLoop();
            throw new IOException(
                    "cannot listen for SQL on " + address.getHostString() + ":" + address.getPort() + ": "
                            + bound.cause().getMessage(),
                    bound.cause());
        }
        listener = bound.channel();
    }

    public int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // There is nothing to do if closing fails.
    private void accept(Channel channel) {
        if (!sockets.tryAcquire()) {
            channel.close();
            return;
        }
        channel.closeFuture().addListener(_ -> sockets.release());
        Connection connection = new Connection(channel, tls, sessions, passwords);
        Thread thread = threads.newThread(() -> {
            try {
                connection.run();
            } finally {
                connections.remove(connection);
            }
        });
        connections.put(connection, thread);
        thread.start();
    }

    /// Ends every connection, rolling back its transaction.
    @Override
    public void close() {
        listener.close().awaitUninterruptibly();
        connections
                .keySet()
                .forEach(connection -> connection.terminate(
                        SqlError.of(SqlState.ADMIN_SHUTDOWN, "terminating connection due to administrator command")));
        Instant deadline = Instant.now().plus(CLOSE_TIMEOUT);
        connections
                .values()
                .forEach(thread ->
                        Uninterruptibles.joinUninterruptibly(thread, Duration.between(Instant.now(), deadline)));
        // An event loop that stops closes its sockets before it runs the writes that wait for it.
        eventLoop.forEach(loop -> loop.submit(() -> {}).awaitUninterruptibly());
        stopEventLoop();
    }

    private void stopEventLoop() {
        eventLoop
                .shutdownGracefully(0, CLOSE_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .awaitUninterruptibly();
    }
}
