package dev.mart.server.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.message.Leadership;
import dev.mart.common.message.NodeStatus;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.rpc.Calls;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.common.rpc.Network;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.key.Fragmenting;
import dev.mart.engine.segment.EncodedSegment;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import dev.mart.node.NodeMemory;
import dev.mart.node.Worker;
import dev.mart.node.WorkerOptions;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Workers and a scheduler on real sockets and stores, with a catalog that the test writes itself. Every column is
/// a BIGINT. Closing it fails the test if a query left tasks, memory or files behind.
final class Nodes implements AutoCloseable {
    static final int FRAGMENTS = 12;

    final List<Worker> workers = new ArrayList<>();
    final Worker naming;
    final Leadership leader = Leadership.begin(UUID.randomUUID(), 1, 1);
    /// The addresses that the scheduler is given.
    final List<Peer> peers = new ArrayList<>();

    private final Path folder;
    private final Duration silenceLimit;
    private final NodeMemory memory = new NodeMemory(512 << 20);
    private final List<List<UUID>> owners = new ArrayList<>();
    private Catalog catalog = Catalog.EMPTY;
    private final Set<Worker> stopped = new HashSet<>();
    private final Scheduler scheduler;

    Nodes(Path folder, int workerCount, int replicas) {
        this(folder, workerCount, replicas, Network.DEFAULT_SILENCE_LIMIT);
    }

    Nodes(Path folder, int workerCount, int replicas, Duration silenceLimit) {
        this.folder = folder;
        this.silenceLimit = silenceLimit;
        naming = start("naming");
        for (int worker = 0; worker < workerCount; worker++) {
            workers.add(start("worker" + worker));
            peers.add(peerOf(workers.getLast()));
        }
        for (int fragment = 0; fragment < FRAGMENTS; fragment++) {
            owners.add(IntStream.range(fragment, fragment + replicas)
                    .mapToObj(i -> id(i % workerCount))
                    .toList());
        }
        // Every worker counts as live, as it does until ZooKeeper notices a death.
        scheduler = new Scheduler(
                naming,
                peerOf(naming),
                () -> new Topology(
                        leader,
                        owners,
                        List.copyOf(peers),
                        workers.stream().map(Worker::id).collect(Collectors.toSet())));
    }

    UUID id(int worker) {
        return workers.get(worker).id();
    }

    NodeStatus status(int worker) {
        return workers.get(worker).status();
    }

    long total(ToLongFunction<NodeStatus> counter) {
        return workers.stream()
                .filter(worker -> !stopped.contains(worker))
                .map(Worker::status)
                .mapToLong(counter)
                .sum();
    }

    Path folderOf(int worker) {
        return folder.resolve("worker" + worker);
    }

    void stop(int worker) {
        stopped.add(workers.get(worker));
        workers.get(worker).close();
    }

    void restart(int worker) {
        workers.set(worker, start("worker" + worker));
        peers.set(worker, peerOf(workers.get(worker)));
    }

    /// A fact table fragmented by its first column, on the owners of each fragment.
    Scan fact(String name, int rows, LongUnaryOperator... columns) {
        Batch all = batch(rows, columns);
        int[] fragments = Fragmenting.fragmentsOf(List.of(all.column(0)), List.of(SqlType.BIGINT), rows, FRAGMENTS);
        UUID part = UUID.randomUUID();
        List<Integer> counts = new ArrayList<>();
        Map<UUID, List<SegmentData>> shares = new HashMap<>();
        for (int fragment = 0; fragment < FRAGMENTS; fragment++) {
            int wanted = fragment;
            int[] own = IntStream.range(0, rows)
                    .filter(row -> fragments[row] == wanted)
                    .toArray();
            List<SegmentData> segments = segments(part, fragment, all.select(own, own.length));
            counts.add(segments.size());
            owners.get(fragment)
                    .forEach(owner -> shares.computeIfAbsent(owner, _ -> new ArrayList<>())
                            .addAll(segments));
        }
        workers.forEach(worker -> store(worker, shares.getOrDefault(worker.id(), List.of())));
        return define(name, false, columns.length, new Part(part, rows, counts));
    }

    /// A dimension on the naming node and on the workers numbered `holders`.
    Scan dimension(String name, List<Integer> holders, int rows, LongUnaryOperator... columns) {
        UUID part = UUID.randomUUID();
        List<SegmentData> segments = segments(part, 0, batch(rows, columns));
        store(naming, segments);
        holders.forEach(holder -> store(workers.get(holder), segments));
        return define(name, true, columns.length, new Part(part, rows, List.of(segments.size())));
    }

    record Result(List<List<Long>> rows, QueryProfile profile) {}

    Result run(PlanNode plan) {
        return run(new Query(plan, List.of()));
    }

    Result run(Query query) {
        List<List<Long>> rows = new ArrayList<>();
        QueryProfile profile = prepare(query).run(batch -> {
            for (int row = 0; row < batch.size(); row++) {
                rows.add(batch.row(row).stream()
                        .map(value -> value instanceof Value.Int64(long number) ? number : -1L)
                        .toList());
            }
            return true;
        });
        return new Result(rows, profile);
    }

    Execution prepare(Query query) {
        return scheduler.prepare(catalog, query);
    }

    void awaitIdle() {
        await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(10)).untilAsserted(() -> {
            assertThat(total(NodeStatus::runningQueries) + naming.status().runningQueries())
                    .as("running queries")
                    .isZero();
            assertThat(naming.status().queryMemoryBytes()).as("query memory").isZero();
            workers.forEach(worker -> assertThat(worker.spillFolder()).isEmptyDirectory());
        });
    }

    @Override
    public void close() {
        try (naming;
                scheduler) {
            awaitIdle();
        } finally {
            workers.forEach(Worker::close);
        }
    }

    private Worker start(String name) {
        return Worker.start(new WorkerOptions(
                folder.resolve(name),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                new ClusterSecret("test"),
                memory,
                silenceLimit,
                0));
    }

    private void store(Worker worker, List<SegmentData> segments) {
        Calls.await(naming.client().call(peerOf(worker), new Request.StoreSegments(leader, segments)));
    }

    private Scan define(String name, boolean dimension, int width, Part part) {
        List<Integer> ordinals = IntStream.range(0, width).boxed().toList();
        List<ColumnDefinition> columns = ordinals.stream()
                .map(i -> new ColumnDefinition(
                        "c" + i, SqlType.BIGINT, false, new Expression.Constant(Value.NULL, SqlType.BIGINT)))
                .toList();
        var definition = new TableDefinition(
                UUID.randomUUID(),
                new QualifiedName("public", name),
                dimension,
                columns,
                List.of(),
                dimension ? List.of() : List.of(0),
                List.of());
        catalog = catalog.with(new Table(definition, List.of(part)));
        return new Scan(
                definition.id(),
                name,
                dimension,
                ordinals,
                columns.stream().map(ColumnDefinition::column).toList());
    }

    private static Peer peerOf(Worker worker) {
        return new Peer(worker.id(), "127.0.0.1", worker.port());
    }

    private static Batch batch(int rows, LongUnaryOperator... columns) {
        return new Batch(
                Arrays.stream(columns)
                        .<Vector>map(column -> new LongVector(
                                LongStream.range(0, rows).map(column).toArray(), null))
                        .toList(),
                rows);
    }

    private static List<SegmentData> segments(UUID part, int fragment, Batch rows) {
        List<SegmentData> segments = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += Segments.MAX_ROWS) {
            EncodedSegment encoded = Segments.encode(rows.slice(from, Math.min(rows.size(), from + Segments.MAX_ROWS)));
            segments.add(new SegmentData(
                    new SegmentId(part, fragment, segments.size()), encoded.header(), encoded.blocks()));
        }
        return segments;
    }
}
