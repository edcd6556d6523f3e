package dev.mart.cli.command;

import com.google.common.io.Closer;
import dev.mart.server.NamingNode;
import dev.mart.server.NamingOptions;
import dev.mart.server.cluster.DatabaseOptions;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `mart naming`.
@Command(name = "naming", description = "Run a naming node, which takes client connections. Needs MART_CLUSTER_SECRET.")
public final class NamingCommand extends ServerCommand {
    @Option(names = "--data", paramLabel = "DIR", required = true, description = "The data folder.")
    Path data;

    @Option(
            names = "--zookeeper",
            paramLabel = "HOSTS",
            required = true,
            description = "ZooKeeper's servers, as host:port,...")
    String zooKeeper;

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Copies of each fragment, set when the cluster is made. Default: 2.")
    int replicas = 2;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The port that workers connect to. Default: a free one.")
    int port;

    @Mixin
    ClientPorts ports = new ClientPorts();

    @Override
    String start(Closer resources) throws IOException {
        NamingNode node = NamingNode.start(new NamingOptions(
                new DatabaseOptions(nodeOptions(data, port), zooKeeper, replicas),
                address(ports.sql),
                address(ports.http),
                Secrets.adminPassword().orElse(null)));
        resources.register(node::close);
        return "The naming node is ready: postgresql://admin@%s/mart, http://%s"
                .formatted(display(node.sqlPort()), display(node.httpPort()));
    }
}
