package dev.mart.server.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.node.WorkerOptions;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.framework.state.SessionConnectionStateErrorPolicy;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Connects to ZooKeeper so that only the holders of the cluster secret can read or change what Mart keeps there.
public final class ZooKeeperClients {
    /// For a node that no other is waiting to replace. It is the most that a ZooKeeper with a tick of 1 s grants.
    public static final Duration PATIENT_SESSION = Duration.ofSeconds(20);
    private static final Duration CONNECTION_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);
    private static final Logger LOG = LoggerFactory.getLogger(ZooKeeperClients.class);

    /// One or more ZooKeeper operations.
    public interface Operation<T> {
        T run() throws Exception;
    }

    private ZooKeeperClients() {}

    /// Connects without TLS.
    public static CuratorFramework connect(String servers, ClusterSecret secret) {
        return connect(servers, secret, new ZKClientConfig(), PATIENT_SESSION);
    }

    /// Connects as a node does: with TLS if its options call for that, unless ZooKeeper's own system property says
    /// whether to, as for a ZooKeeper that has certificates from elsewhere.
    public static CuratorFramework connect(String servers, WorkerOptions node, Duration session) {
        ZKClientConfig config = new ZKClientConfig();
        if (System.getProperty(ZKClientConfig.SECURE_CLIENT) == null
                && new ConnectStringParser(servers)
                        .getServerAddresses().stream()
                                .anyMatch(server -> node.tls().mode().covers(server.getHostString()))) {
            ZooKeeperTls.configure(config, node.secret().certificate());
        }
        return connect(servers, node.secret(), config, session);
    }

    /// Waits for as long as ZooKeeper takes to appear. The client never repeats an operation by itself, since a
    /// repeated commit could take place twice.
    private static CuratorFramework connect(
            String servers, ClusterSecret secret, ZKClientConfig config, Duration session) {
        String credentials = "mart:" + HexFormat.of().formatHex(secret.derive("zookeeper"));
        CuratorFramework client = CuratorFrameworkFactory.builder()
                .connectString(servers)
                .zkClientConfig(config)
                .ensembleTracker(false)
                .sessionTimeoutMs((int) session.toMillis())
                .connectionTimeoutMs((int) CONNECTION_TIMEOUT.toMillis())
                .connectionStateErrorPolicy(new SessionConnectionStateErrorPolicy())
                .retryPolicy(new RetryNTimes(0, 0))
                .authorization("digest", credentials.getBytes(UTF_8))
                .aclProvider(new CreatorOnly())
                .defaultData(new byte[0])
                .dontUseContainerParents()
                .build();
        client.start();
        try {
            while (!client.blockUntilConnected((int) CONNECTION_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                LOG.info(
                        "Waiting for ZooKeeper at {}, which must be running {}",
                        servers,
                        config.getBoolean(ZKClientConfig.SECURE_CLIENT)
                                ? "with TLS and the same cluster secret"
                                : "without TLS");
            }
            return client;
        } catch (InterruptedException e) {
            client.close();
            throw failure(e);
        }
    }

    /// Runs the operation, and reports its failure as a [SqlError].
    @CanIgnoreReturnValue
    public static <T> T call(Operation<T> operation) {
        try {
            return operation.run();
        } catch (Exception e) {
            throw failure(e);
        }
    }

    /// Repeats `work` for as long as it fails for want of a connection, as it does while ZooKeeper elects its leader.
    @CanIgnoreReturnValue
    public static <T> T patiently(Supplier<T> work) {
        while (true) {
            try {
                return work.get();
            } catch (SqlError e) {
                if (!(e.getCause() instanceof KeeperException.ConnectionLossException
                        || e.getCause() instanceof KeeperException.SessionExpiredException)) {
                    throw e;
                }
                LOG.info("Waiting for ZooKeeper: {}", e.getMessage());
            }
            try {
                Thread.sleep(RETRY_PAUSE);
            } catch (InterruptedException e) {
                throw failure(e);
            }
        }
    }

    public static SqlError failure(Exception cause) {
        return switch (cause) {
            case KeeperException.NoAuthException _ ->
                SqlError.of(SqlState.INVALID_PASSWORD, "ZooKeeper refused this node's cluster secret")
                        .hint("Give every node of the cluster the same MART_CLUSTER_SECRET.")
                        .causedBy(cause);
            case KeeperException _ ->
                SqlError.of(SqlState.CONNECTION_FAILURE, "ZooKeeper failed: %s", cause.getMessage())
                        .causedBy(cause);
            case InterruptedException _ -> {
                Thread.currentThread().interrupt();
                yield SqlError.of(SqlState.ADMIN_SHUTDOWN, "the node is shutting down")
                        .causedBy(cause);
            }
            default -> SqlError.from(cause);
        };
    }

    private static final class CreatorOnly implements ACLProvider {
        @Override
        public List<ACL> getDefaultAcl() {
            return ZooDefs.Ids.CREATOR_ALL_ACL;
        }

        @Override
        public List<ACL> getAclForPath(String path) {
            return getDefaultAcl();
        }
    }
}
