package dev.mart.bench.faults;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.cli.client.AdminClient;
import dev.mart.cli.client.AdminClient.Node;
import dev.mart.cli.client.ClientSettings;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.harness.NodeProcess;
import dev.mart.cli.harness.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.postgresql.ds.PGSimpleDataSource;

/// A cluster of child processes that should outlive any one fault: three ZooKeepers, two naming nodes, and three
/// workers that keep two copies. Whatever reaches a worker or a naming node from another node, or ZooKeeper from
/// one, passes through a [Link].
final class Testbed implements AutoCloseable {
    private static final int ZOOKEEPERS = 3;
    private static final int NAMING_NODES = 2;
    private static final int WORKERS = 3;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /// A worker or naming node, with the links to it and to ZooKeeper.
    record Host(NodeProcess node, String address, List<Link> links) {}

    /// A call of the REST API that is harmless to repeat.
    interface Call {
        void on(AdminClient admin) throws IOException;
    }

    private record Naming(Host host, int sqlPort, AdminClient admin) {}

    private final Path launcher;
    private final Path folder;
    private final String password = UUID.randomUUID().toString();
    private final Map<String, String> secrets =
            Map.of("MART_CLUSTER_SECRET", UUID.randomUUID().toString(), "MART_ADMIN_PASSWORD", password);
    private final List<Integer> zooKeeperPorts = new ArrayList<>();
    private final List<NodeProcess> zooKeepers = new ArrayList<>();
    private final List<Naming> namingNodes = new ArrayList<>();
    private final List<Host> workers = new ArrayList<>();
    private final List<NodeProcess> processes = new CopyOnWriteArrayList<>();
    private final List<Link> links = new ArrayList<>();

    Testbed(Path launcher, Path folder) {
        this.launcher = launcher;
        this.folder = folder;
    }

    void start() throws IOException, InterruptedException {
        List<String> ensemble = new ArrayList<>();
        for (int i = 0; i < ZOOKEEPERS; i++) {
            zooKeeperPorts.add(Programs.freePort());
            ensemble.add("127.0.0.1:" + Programs.freePort() + ":" + Programs.freePort());
        }
        for (int id = 1; id <= ZOOKEEPERS; id++) {
            zooKeepers.add(startProcess(
                    "zookeeper",
                    id,
                    List.of(
                            "--port",
                            zooKeeperPorts.get(id - 1),
                            "--id",
                            id,
                            "--ensemble",
                            String.join(",", ensemble))));
        }
        for (int number = 1; number <= NAMING_NODES; number++) {
            ClientSettings ports =
                    new ClientSettings(Endpoint.localMart(Programs.freePort(), password), Programs.freePort());
            Host host = startHost("naming", number, "--sql-port", ports.sql().port(), "--http-port", ports.httpPort());
            namingNodes.add(new Naming(host, ports.sql().port(), new AdminClient(ports)));
        }
        for (int number = 1; number <= WORKERS; number++) {
            workers.add(startHost("worker", number, "--join"));
        }
        awaitSettled();
    }

    private Host startHost(String command, int number, Object... flags) throws IOException {
        int port = Programs.freePort();
        Link inward = new Link(port);
        List<Link> own = new ArrayList<>();
        for (int zooKeeperPort : zooKeeperPorts) {
            own.add(new Link(zooKeeperPort));
        }
        String zooKeeper = own.stream().map(Link::address).collect(joining(","));
        own.add(inward);
        links.addAll(own);
        List<Object> all =
                new ArrayList<>(List.of("--zookeeper", zooKeeper, "--port", port, "--advertise", inward.address()));
        all.addAll(List.of(flags));
        return new Host(startProcess(command, number, all), inward.address(), own);
    }

    private NodeProcess startProcess(String command, int number, List<Object> flags) throws IOException {
        NodeProcess process =
                new NodeProcess(launcher, secrets, command, folder.resolve(command + "-" + number), flags.toArray());
        processes.add(process);
        return process;
    }

    List<NodeProcess> zooKeepers() {
        return zooKeepers;
    }

    List<Host> workers() {
        return workers;
    }

    /// Connects to whichever naming node leads, as a client with both in its URL does.
    PGSimpleDataSource dataSource() {
        PGSimpleDataSource source = Endpoint.localMart(0, password).dataSource();
        source.setServerNames(namingNodes.stream().map(_ -> "127.0.0.1").toArray(String[]::new));
        source.setPortNumbers(namingNodes.stream().mapToInt(Naming::sqlPort).toArray());
        source.setHostRecheckSeconds(0);
        return source;
    }

    Host leader() throws IOException, InterruptedException {
        return awaitLeader("a leader", _ -> {}, _ -> true).host();
    }

    /// Makes a call until the workers are as `done` wants them. Like an operator, it asks again if the leader has
    /// changed.
    void administer(String what, Call call, Predicate<List<Node>> done) throws IOException, InterruptedException {
        awaitLeader(what, call, done);
    }

    List<Node> nodes() throws IOException, InterruptedException {
        AtomicReference<List<Node>> listed = new AtomicReference<>();
        awaitNodes("a leader", nodes -> {
            listed.set(nodes);
            return true;
        });
        return requireNonNull(listed.get());
    }

    /// Waits until every process is up, and the cluster has these workers and no others, each with its share.
    void awaitSettled() throws IOException, InterruptedException {
        processes.forEach(process -> process.process().awaitReady());
        awaitNodes(
                "the cluster to settle",
                nodes -> nodes.size() == WORKERS && nodes.stream().allMatch(Node::isSettled));
    }

    void awaitNodes(String what, Predicate<List<Node>> condition) throws IOException, InterruptedException {
        awaitLeader(what, _ -> {}, condition);
    }

    @CanIgnoreReturnValue
    private Naming awaitLeader(String what, Call meanwhile, Predicate<List<Node>> condition)
            throws IOException, InterruptedException {
        Stopwatch waited = Stopwatch.createStarted();
        Map<NodeProcess, Object> lastSeen = new HashMap<>();
        while (waited.elapsed().compareTo(PATIENCE) < 0) {
            for (Naming naming : namingNodes) {
                try {
                    List<Node> nodes = naming.admin().nodes();
                    if (condition.test(nodes)) {
                        return naming;
                    }
                    lastSeen.put(naming.host().node(), nodes);
                    meanwhile.on(naming.admin());
                } catch (IOException standsByOrIsDown) {
                    lastSeen.put(naming.host().node(), standsByOrIsDown);
                }
            }
            Thread.sleep(200);
        }
        throw new IOException("gave up waiting for " + what + ": " + lastSeen);
    }

    /// Kills every process, and leaves its output beside its folder.
    @Override
    public synchronized void close() throws IOException {
        processes.forEach(NodeProcess::close);
        for (NodeProcess process : processes) {
            Files.writeString(folder.resolve(process + ".log"), process.output() + "\n");
        }
        processes.clear();
        for (Link link : links) {
            link.close();
        }
    }
}
