package dev.mart.cli.command;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.HostAndPort;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.node.WorkerOptions;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The flags of a process that is one node of a cluster.
final class NodeFlags {
    private static final String SERVER = "([\\w.-]+|\\[[\\w:.%]+])(:\\d{1,5})?";
    private static final Pattern SERVERS = Pattern.compile(SERVER + "(," + SERVER + ")*(/.*)?");

    @Option(
            names = "--data",
            paramLabel = "DIR",
            required = true,
            description = "The data folder, which is the node's identity.")
    Path data;

    @Option(
            names = "--zookeeper",
            paramLabel = "HOSTS",
            required = true,
            description = "ZooKeeper's servers, as host:port,...")
    String zooKeeper;

    @Option(
            names = "--advertise",
            paramLabel = "HOST[:PORT]",
            order = 101,
            description = "Where other nodes reach this one. Default: where it listens.")
    @Nullable
    String advertise;

    @Mixin
    MemoryFlags memory = new MemoryFlags();

    WorkerOptions options(InetSocketAddress listen) {
        checkArgument(
                SERVERS.matcher(zooKeeper).matches(), "--zookeeper is \"%s\", but must be host:port,...", zooKeeper);
        ClusterSecret secret = Secrets.clusterSecret()
                .orElseThrow(() -> new IllegalArgumentException(
                        "MART_CLUSTER_SECRET is not set. Give every node of the cluster the same long random value."));
        WorkerOptions options = new WorkerOptions(data, listen, secret, memory.ofHeap());
        return advertise == null ? options : options.advertising(HostAndPort.fromString(advertise));
    }
}
