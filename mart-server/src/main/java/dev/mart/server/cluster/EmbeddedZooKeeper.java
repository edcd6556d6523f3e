package dev.mart.server.cluster;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.node.store.FolderLock;
import dev.mart.server.auth.TlsFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.TimeoutException;
import org.apache.zookeeper.server.NettyServerCnxnFactory;
import org.apache.zookeeper.server.embedded.ExitHandler;
import org.apache.zookeeper.server.embedded.ZooKeeperServerEmbedded;

/// Apache ZooKeeper's own server, in this process.
public final class EmbeddedZooKeeper implements AutoCloseable {
    /// Generous, since on a host that is merely busy, giving up and being restarted only adds to the work.
    private static final Duration START_TIMEOUT = Duration.ofMinutes(5);

    private final FolderLock lock;
    private final ZooKeeperServerEmbedded server;
    private final HostAndPort address;

    private EmbeddedZooKeeper(FolderLock lock, ZooKeeperServerEmbedded server, HostAndPort address) {
        this.lock = lock;
        this.server = server;
        this.address = address;
    }

    /// Returns once the server listens. A member of an ensemble serves only when it has found a majority.
    public static EmbeddedZooKeeper start(ZooKeeperOptions options) {
        checkArgument(
                options.secret().isPresent() || !(options.encryptsForClients() || options.encryptsForMembers()),
                "ZooKeeper needs the nodes' MART_CLUSTER_SECRET to encrypt its traffic. Set it, or give every process"
                        + " --tls off.");
        FolderLock lock = FolderLock.acquire(options.data());
        try {
            // ZooKeeper only logs that its port is taken, and then lets the whole timeout pass.
            int port;
            try (ServerSocket probe = new ServerSocket(
                    options.listen().getPort(), 1, options.listen().getAddress())) {
                port = probe.getLocalPort();
            }
            ZooKeeperServerEmbedded server = ZooKeeperServerEmbedded.builder()
                    .baseDir(options.data())
                    .configuration(configure(options, port))
                    .exitHandler(ExitHandler.LOG_ONLY)
                    .build();
            server.start(START_TIMEOUT.toMillis());
            if (!options.encryptsForClients()) {
                String bound = server.getConnectionString();
                port = Integer.parseInt(bound.substring(bound.lastIndexOf(':') + 1));
            }
            InetAddress listen = options.listen().getAddress();
            // A loopback address would tell a client to do without TLS.
            InetAddress host = listen.isAnyLocalAddress() && !options.encryptsForClients()
                    ? InetAddress.getLoopbackAddress()
                    : listen;
            return new EmbeddedZooKeeper(lock, server, HostAndPort.fromParts(host.getHostAddress(), port));
        } catch (Exception e) {
            lock.close();
            throw SqlError.of(
                            SqlState.IO_ERROR,
                            "could not start ZooKeeper on %s:%d: %s",
                            options.listen().getHostString(),
                            options.listen().getPort(),
                            e instanceof TimeoutException
                                    ? "it was not ready after " + START_TIMEOUT.toMinutes() + " minutes"
                                    : Throwables.getRootCause(e).getMessage())
                    .causedBy(e);
        }
    }

    /// `freePort` serves for TLS, for which ZooKeeper cannot pick one.
    private static Properties configure(ZooKeeperOptions options, int freePort) throws IOException {
        Path state = Files.createDirectories(options.data().toAbsolutePath().resolve("state"));
        Properties config = new Properties();
        config.setProperty("dataDir", state.toString());
        String host = options.listen().getAddress().getHostAddress();
        if (options.encryptsForClients()) {
            config.setProperty("secureClientPortAddress", host);
            config.setProperty("secureClientPort", Integer.toString(freePort));
            config.setProperty("serverCnxnFactory", NettyServerCnxnFactory.class.getName());
            config.putAll(tlsFiles(options).zooKeeperSettings("ssl."));
        } else {
            config.setProperty("clientPortAddress", host);
            config.setProperty("clientPort", Integer.toString(options.listen().getPort()));
        }
        if (options.encryptsForMembers()) {
            config.setProperty("sslQuorum", "true");
            config.putAll(tlsFiles(options).zooKeeperSettings("ssl.quorum."));
        }
        config.setProperty("admin.enableServer", "false");
        config.setProperty("tickTime", "1000");
        config.setProperty("initLimit", "20");
        // Under the shortest session: a stalled ZooKeeper leader must be replaced before it can wake and end them all.
        config.setProperty("syncLimit", "4");
        config.setProperty("autopurge.purgeInterval", "1");
        for (int id = 1; id <= options.ensemble().size(); id++) {
            config.setProperty("server." + id, options.ensemble().get(id - 1));
        }
        Files.writeString(state.resolve("myid"), options.id() + "\n");
        return config;
    }

    private static TlsFiles tlsFiles(ZooKeeperOptions options) {
        return TlsFiles.write(options.data(), options.secret().orElseThrow().certificate());
    }

    public int port() {
        return address.getPort();
    }

    /// The `host:port` at which this process reaches the server.
    public String connectString() {
        return address.toString();
    }

    @Override
    public void close() {
        try (lock) {
            server.close();
        }
    }
}
