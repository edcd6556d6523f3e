package dev.mart.bench.speed;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.bench.site.Site;
import dev.mart.cli.client.AdminClient;
import dev.mart.cli.client.ClientSettings;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.harness.MartProcess;
import dev.mart.cli.harness.NodeProcess;
import dev.mart.cli.harness.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// A cluster of processes in which each worker has one core. ZooKeeper and the naming node run on any.
final class PinnedCluster implements AutoCloseable {
    private final Site site;
    private final Path data;
    private final String secret = UUID.randomUUID().toString();
    private final ClientSettings naming =
            new ClientSettings(Endpoint.localMart(Programs.freePort(), secret), Programs.freePort());
    private final List<NodeProcess> processes = new ArrayList<>();

    PinnedCluster(Site site) throws IOException {
        this.site = site;
        data = Files.createTempDirectory(Files.createDirectories(site.folder()), "scaling-");
    }

    /// Returns a connection once the workers have their fragments.
    Connection start(int workers) throws IOException, SQLException, InterruptedException {
        int zooKeeperPort = Programs.freePort();
        String zooKeeper = "127.0.0.1:" + zooKeeperPort;
        launch("", "zookeeper", "--port", zooKeeperPort);
        launch(
                "",
                "naming",
                "--zookeeper",
                zooKeeper,
                "--sql-port",
                naming.sql().port(),
                "--http-port",
                naming.httpPort());
        for (int core = 0; core < workers; core++) {
            MartProcess worker =
                    launch("-XX:ActiveProcessorCount=1", "worker", "--zookeeper", zooKeeper, "--port", 0, "--join");
            worker.awaitReady();
            worker.pinTo(core);
        }
        processes.forEach(process -> process.process().awaitReady());
        AdminClient admin = admin();
        while (admin.nodes().stream().filter(AdminClient.Node::isSettled).count() < workers) {
            Thread.sleep(100);
        }
        return naming.connect();
    }

    AdminClient admin() {
        return new AdminClient(naming);
    }

    private MartProcess launch(String javaOptions, String command, Object... flags) throws IOException {
        Map<String, String> variables = Map.of(
                "MART_CLUSTER_SECRET", secret,
                "MART_ADMIN_PASSWORD", secret,
                "MART_MEMORY", System.getenv().getOrDefault("MART_MEMORY", ""),
                "MART_JAVA_OPTS", javaOptions);
        processes.add(new NodeProcess(
                site.launcher(), variables, command, data.resolve(command + "-" + processes.size()), flags));
        return processes.getLast().process();
    }

    @Override
    public void close() throws IOException {
        processes.forEach(NodeProcess::close);
        MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
