package dev.mart.cli.command;

import com.google.common.io.Closer;
import dev.mart.server.cluster.EmbeddedZooKeeper;
import dev.mart.server.cluster.ZooKeeperOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// `mart zookeeper`.
@Command(name = "zookeeper", description = "Run Apache ZooKeeper's server, which keeps a cluster's catalog.")
public final class ZooKeeperCommand extends ServerCommand {
    @Option(names = "--data", paramLabel = "DIR", required = true, description = "The data folder.")
    Path data;

    @Option(names = "--port", paramLabel = "PORT", required = true, description = "The port that nodes connect to.")
    int port;

    @Option(names = "--id", paramLabel = "N", description = "This server's place in --ensemble, from 1.")
    int id = 1;

    @Option(
            names = "--ensemble",
            paramLabel = "HOST:PEER_PORT:ELECTION_PORT",
            split = ",",
            description = "Every member, in the same order on each. Default: run alone.")
    List<String> ensemble = new ArrayList<>();

    @Override
    String start(Closer resources) {
        EmbeddedZooKeeper server = EmbeddedZooKeeper.start(
                new ZooKeeperOptions(data, address(port), id, ensemble, tls, Secrets.clusterSecret()));
        resources.register(server::close);
        return "ZooKeeper is ready at " + display(server.port());
    }
}
