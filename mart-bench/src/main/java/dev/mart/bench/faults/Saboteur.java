package dev.mart.bench.faults;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.MoreCollectors;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.bench.faults.Testbed.Host;
import dev.mart.cli.client.AdminClient.Node;
import dev.mart.cli.harness.NodeProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/// Does one fault at a time to a [Testbed], and then undoes it as an operator would.
final class Saboteur {
    /// A long stall, about one in four, lasts as long as the nodes' timeouts or longer.
    private static final int SHORT_STALL_MILLIS = 3_000;
    private static final int LONG_STALL_MILLIS = 7_000;
    private static final int FLIPS_PER_FILE = 8;

    private final Testbed testbed;
    private final Clients clients;
    private final RandomGenerator random;
    private long repairs;

    Saboteur(Testbed testbed, Clients clients, RandomGenerator random) {
        this.testbed = testbed;
        this.clients = clients;
        this.random = random;
    }

    /// Returns once the cluster is whole again, with the name of the node that was hit.
    String inflict(Fault fault) throws IOException, InterruptedException {
        Host worker = oneOf(testbed.workers());
        NodeProcess zooKeeper = oneOf(testbed.zooKeepers());
        Duration stall = Duration.ofMillis(
                random.nextInt(4) == 0
                        ? random.nextInt(LONG_STALL_MILLIS, 2 * LONG_STALL_MILLIS)
                        : random.nextInt(SHORT_STALL_MILLIS));
        Host leader = testbed.leader();
        clients.hurry();
        NodeProcess victim = switch (fault) {
            case KILL_WORKER -> kill(worker.node());
            case KILL_LEADER -> kill(leader.node());
            case KILL_ZOOKEEPER -> kill(zooKeeper);
            case PAUSE_WORKER -> pause(worker.node(), stall);
            case PAUSE_LEADER -> pause(leader.node(), stall);
            case PAUSE_ZOOKEEPER -> pause(zooKeeper, stall);
            case CUT_OFF_WORKER -> cutOff(worker, stall);
            case CUT_OFF_LEADER -> cutOff(leader, stall);
            case WIPE_WORKER -> wipe(worker);
            case WIPE_LEADER -> wipeNamingNode(leader.node());
            case FLIP_BYTES -> flipBytes(worker);
            case DRAIN_AND_ADD -> drainAndAdd(worker);
        };
        testbed.awaitSettled();
        clients.awaitProgress();
        return victim.toString();
    }

    /// How many damaged segments were replaced, which shows that the flipped bits were met.
    long repairs() {
        return repairs;
    }

    /// The rest of the cluster must serve reads and writes before the node comes back.
    private NodeProcess kill(NodeProcess node) throws IOException, InterruptedException {
        node.close();
        clients.awaitProgress();
        node.restart();
        return node;
    }

    private static NodeProcess pause(NodeProcess node, Duration stall) throws IOException, InterruptedException {
        node.process().pause();
        Thread.sleep(stall);
        node.process().resume();
        return node;
    }

    private static NodeProcess cutOff(Host host, Duration stall) throws InterruptedException {
        host.links().forEach(Link::cut);
        Thread.sleep(stall);
        host.links().forEach(Link::mend);
        return host.node();
    }

    /// The worker comes back empty, and so under a new id. Removing the old id has its copies made again.
    private NodeProcess wipe(Host worker) throws IOException, InterruptedException {
        String oldId = idOf(worker);
        killAndEmpty(worker.node());
        worker.node().restart();
        testbed.awaitNodes(
                "the leader to miss the worker",
                nodes -> nodes.stream().noneMatch(node -> node.id().equals(oldId) && node.live()));
        testbed.administer(
                "the old worker to leave",
                admin -> admin.remove(oldId),
                nodes -> nodes.stream().noneMatch(node -> node.id().equals(oldId)));
        return worker.node();
    }

    private NodeProcess wipeNamingNode(NodeProcess node) throws IOException, InterruptedException {
        killAndEmpty(node);
        node.restart();
        return node;
    }

    private void killAndEmpty(NodeProcess node) throws IOException, InterruptedException {
        node.close();
        MoreFiles.deleteRecursively(node.data(), RecursiveDeleteOption.ALLOW_INSECURE);
        clients.awaitProgress();
    }

    /// Damages a worker's table files, and lets it serve from them with cold caches. Then its disk is replaced, since
    /// damage that no query came upon would make the next fault a double one.
    private NodeProcess flipBytes(Host worker) throws IOException, InterruptedException {
        // On opening, RocksDB moves what its log holds into a table file.
        restartAndSettle(worker.node());
        worker.node().close();
        List<Path> files;
        try (Stream<Path> all = Files.walk(worker.node().data())) {
            files = all.filter(file -> file.toString().endsWith(".sst"))
                    .sorted()
                    .toList();
        }
        checkState(!files.isEmpty(), "%s has no table file to damage", worker.node());
        for (Path file : files) {
            byte[] bytes = Files.readAllBytes(file);
            for (int flip = 0; flip < FLIPS_PER_FILE; flip++) {
                // The file's index comes last; without it the store does not open, which is a wiped disk.
                bytes[random.nextInt(bytes.length / 3)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            }
            Files.write(file, bytes);
        }
        restartAndSettle(worker.node());
        drain(worker);
        repairs += worker.node()
                .process()
                .output()
                .lines()
                .filter(line -> line.contains("Repaired segment"))
                .count();
        killAndEmpty(worker.node());
        worker.node().restart();
        return worker.node();
    }

    private void restartAndSettle(NodeProcess node) throws IOException, InterruptedException {
        node.restart();
        testbed.awaitSettled();
        clients.awaitProgress();
    }

    private NodeProcess drainAndAdd(Host worker) throws IOException, InterruptedException {
        drain(worker);
        clients.awaitProgress();
        testbed.administer(
                "the worker to be added",
                admin -> admin.add(worker.address()),
                nodes -> nodes.stream().noneMatch(node -> node.state().equals("waiting")));
        return worker.node();
    }

    private void drain(Host worker) throws IOException, InterruptedException {
        String id = idOf(worker);
        testbed.administer(
                "the drain to end",
                admin -> admin.remove(id),
                nodes -> nodes.stream()
                        .anyMatch(node -> node.id().equals(id) && node.state().equals("waiting")));
    }

    private String idOf(Host worker) throws IOException, InterruptedException {
        return testbed.nodes().stream()
                .filter(node -> node.address().equals(worker.address()))
                .map(Node::id)
                .collect(MoreCollectors.onlyElement());
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
