package dev.mart.cli.command;

import com.google.common.io.Closer;
import dev.mart.server.NamingNode;
import dev.mart.server.NamingOptions;
import dev.mart.server.cluster.DatabaseOptions;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `mart naming`.
@Command(name = "naming", description = "Run a naming node, which takes client connections. Needs MART_CLUSTER_SECRET.")
public final class NamingCommand extends ServerCommand {
    @Mixin
    NodeFlags node = new NodeFlags();

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Copies of each fragment, set when the cluster is made. Default: 2.")
    int replicas = 2;

    @Option(
            names = "--repair-grace",
            paramLabel = "SECONDS",
            description = "How long a worker may be down before others take over its copies. Default: 60.")
    long repairGraceSeconds = DatabaseOptions.DEFAULT_REPAIR_GRACE.toSeconds();

    @Option(
            names = "--failover-timeout",
            paramLabel = "SECONDS",
            description = "How long this node may be silent before a standby takes over, from 5 to 20. Default: 7.")
    long failoverTimeoutSeconds = 7;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The port that workers connect to. Default: a free one.")
    int port;

    @Mixin
    ClientPorts ports = new ClientPorts();

    @Mixin
    ImportFlags imports = new ImportFlags();

    @Mixin
    ClientTlsFlags clientTls = new ClientTlsFlags();

    @Override
    String start(Closer resources) throws IOException {
        NamingNode naming = NamingNode.start(new NamingOptions(
                new DatabaseOptions(
                        node.options(address(port)).with(clientTls.options(tls)),
                        node.zooKeeper,
                        replicas,
                        DatabaseOptions.DEFAULT_CATCH_UP_INTERVAL,
                        Duration.ofSeconds(repairGraceSeconds),
                        Duration.ofSeconds(failoverTimeoutSeconds)),
                address(ports.sql),
                address(ports.http),
                Secrets.adminPassword().orElse(null),
                imports.folders()));
        resources.register(naming::close);
        return "The naming node is ready: postgresql://admin@%s/mart, %s://%s"
                .formatted(
                        display(naming.sqlPort()), naming.offersTls() ? "https" : "http", display(naming.httpPort()));
    }
}
