package dev.mart.cli.command;

import com.google.common.io.Closer;
import com.google.common.net.InetAddresses;
import dev.mart.cli.client.LocalServer;
import dev.mart.cli.local.LocalCluster;
import dev.mart.engine.scan.ScanWarmUp;
import dev.mart.server.NamingNode;
import dev.mart.server.warmup.Rehearsal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `mart start`.
@Command(name = "start", description = "Run ZooKeeper, a naming node and workers in this one process.")
public final class StartCommand extends ServerCommand {
    @Option(names = "--data", paramLabel = "DIR", description = "The data folder. Default: ./mart-data.")
    Path data = Path.of("mart-data");

    @Option(
            names = "--workers",
            paramLabel = "N",
            description = "How many workers. Default: as many as last time, or 1.")
    @Nullable
    Integer workers;

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Copies of each fragment, set at the first start. Default: 1.")
    int replicas = 1;

    @Option(
            names = "--zookeeper-port",
            paramLabel = "PORT",
            order = 52,
            description = "Fix this to let other workers join. Default: a free one.")
    int zooKeeperPort;

    @Mixin
    MemoryFlags memory = new MemoryFlags();

    @Mixin
    ClientPorts ports = new ClientPorts();

    @Mixin
    ImportFlags imports = new ImportFlags();

    @Mixin
    ClientTlsFlags clientTls = new ClientTlsFlags();

    @Override
    String start(Closer resources) throws IOException, InterruptedException {
        ScanWarmUp.start();
        Rehearsal.start();
        int workerCount = workers != null ? workers : Math.max(1, LocalCluster.workersIn(data));
        LocalCluster cluster = LocalCluster.start(new LocalCluster.Options(
                data,
                workerCount,
                replicas,
                address(ports.sql),
                address(ports.http),
                address(zooKeeperPort),
                Secrets.adminPassword().orElse(null),
                Secrets.clusterSecret().orElse(null),
                clientTls.options(tls),
                memory.ofHeap(),
                imports.folders()));
        resources.register(cluster::close);
        NamingNode naming = cluster.naming();
        String host = listen.isAnyLocalAddress() ? "127.0.0.1" : InetAddresses.toAddrString(listen);
        resources.register(new LocalServer(
                        host, naming.sqlPort(), naming.httpPort(), cluster.passwordFile(), cluster.authorityFile())
                .announce(System.getenv()));
        String password = Files.exists(cluster.passwordFile()) ? " with the password in " + cluster.passwordFile() : "";
        return """
            Mart is ready: postgresql://admin@%s/mart, %s://%s, %d %s, data in %s
            Run "mart sql" in another terminal, or open the second address and sign in as admin%s\
            """.formatted(
                        display(naming.sqlPort()),
                        naming.offersTls() ? "https" : "http",
                        display(naming.httpPort()),
                        workerCount,
                        workerCount == 1 ? "worker" : "workers",
                        data.toAbsolutePath(),
                        password);
    }
}
