package dev.mart.node;

import com.google.common.net.HostAndPort;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.common.rpc.Network;
import dev.mart.common.rpc.TlsOptions;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/// How to run a worker. Port 0 in `listen` picks a free one.
///
/// @param advertise where other nodes reach this one, if not at `listen`
/// @param silenceLimit how long another node may be silent before it counts as lost; the same on every node
/// @param reservedDiskBytes segments are refused if they would leave less than this free
public record WorkerOptions(
        Path data,
        InetSocketAddress listen,
        ClusterSecret secret,
        NodeMemory memory,
        Duration silenceLimit,
        long reservedDiskBytes,
        Optional<HostAndPort> advertise,
        TlsOptions tls) {
    public static final long DEFAULT_RESERVED_DISK_BYTES = 128 << 20;

    public WorkerOptions(Path data, InetSocketAddress listen, ClusterSecret secret, NodeMemory memory) {
        this(data, listen, secret, memory, Network.DEFAULT_SILENCE_LIMIT, DEFAULT_RESERVED_DISK_BYTES);
    }

    public WorkerOptions(
            Path data,
            InetSocketAddress listen,
            ClusterSecret secret,
            NodeMemory memory,
            Duration silenceLimit,
            long reservedDiskBytes) {
        this(data, listen, secret, memory, silenceLimit, reservedDiskBytes, Optional.empty(), TlsOptions.DEFAULT);
    }

    public WorkerOptions advertising(HostAndPort address) {
        return new WorkerOptions(
                data, listen, secret, memory, silenceLimit, reservedDiskBytes, Optional.of(address), tls);
    }

    public WorkerOptions with(TlsOptions other) {
        return new WorkerOptions(data, listen, secret, memory, silenceLimit, reservedDiskBytes, advertise, other);
    }
}
