package dev.mart.server.cluster;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.HostAndPort;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.common.rpc.TlsOptions;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// How to run a ZooKeeper server.
///
/// @param listen where clients connect; port 0 picks a free one
/// @param id this server's place in `ensemble`, counted from 1
/// @param ensemble every member as `host:peerPort:electionPort`, or none for a standalone server
/// @param secret needed only if there is traffic to encrypt
public record ZooKeeperOptions(
        Path data,
        InetSocketAddress listen,
        int id,
        List<String> ensemble,
        TlsOptions.Mode tls,
        Optional<ClusterSecret> secret) {
    public ZooKeeperOptions {
        ensemble = List.copyOf(ensemble);
        checkArgument(
                ensemble.isEmpty() || (id >= 1 && id <= ensemble.size()),
                "the id must be from 1 to %s, the size of the ensemble",
                ensemble.size());
        for (String member : ensemble) {
            checkArgument(
                    member.matches(".+:\\d+:\\d+"), "ensemble member \"%s\" is not host:peerPort:electionPort", member);
        }
    }

    public static ZooKeeperOptions standalone(Path data, InetSocketAddress listen) {
        return new ZooKeeperOptions(data, listen, 1, List.of(), TlsOptions.Mode.AUTO, Optional.empty());
    }

    public ZooKeeperOptions securedBy(TlsOptions.Mode mode, ClusterSecret clusterSecret) {
        return new ZooKeeperOptions(data, listen, id, ensemble, mode, Optional.of(clusterSecret));
    }

    boolean encryptsForClients() {
        return tls.covers(listen.getAddress());
    }

    /// Goes by the ensemble alone, which all members are given alike.
    boolean encryptsForMembers() {
        return ensemble.stream()
                .map(member -> HostAndPort.fromString(member.substring(0, member.lastIndexOf(':')))
                        .getHost())
                .anyMatch(tls::covers);
    }
}
