package dev.mart.common.rpc;

import com.google.common.base.Suppliers;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/// What one node's connections have in common: the secret, how long a peer may stay silent, and the byte counters.
public final class Network {
    /// Longer than a garbage collection, and shorter than most clients' patience.
    public static final Duration DEFAULT_SILENCE_LIMIT = Duration.ofSeconds(8);

    /// Shared by the nodes in a process. These threads only move bytes, so a few are enough.
    static final EventLoopGroup EVENT_LOOPS = new MultiThreadIoEventLoopGroup(
            Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 8),
            new DefaultThreadFactory("mart-rpc", true),
            NioIoHandler.newFactory());

    final ClusterSecret secret;
    final Duration silenceLimit;
    final TlsOptions.Mode tlsMode;
    /// Slow at first, so not to be first asked for on Netty's thread.
    final Supplier<NodeTls> tls;
    final LongAdder sent = new LongAdder();
    final LongAdder received = new LongAdder();

    /// A peer that sends nothing for `silenceLimit`, not even a heartbeat, is treated as if it had closed the
    /// connection. Give every node the same limit.
    public Network(ClusterSecret secret, Duration silenceLimit, TlsOptions.Mode tlsMode) {
        this.tlsMode = tlsMode;
        tls = Suppliers.memoize(() -> new NodeTls(secret.certificate()));
        this.secret = secret;
        this.silenceLimit = silenceLimit;
    }

    public Network(ClusterSecret secret, Duration silenceLimit) {
        this(secret, silenceLimit, TlsOptions.Mode.AUTO);
    }

    public Network(ClusterSecret secret) {
        this(secret, DEFAULT_SILENCE_LIMIT);
    }

    /// The bytes of requests and replies, without handshakes and heartbeats.
    public long sentBytes() {
        return sent.sum();
    }

    public long receivedBytes() {
        return received.sum();
    }
}
