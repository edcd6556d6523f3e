package dev.mart.cli.local;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.common.rpc.TlsOptions;
import dev.mart.node.NodeMemory;
import dev.mart.node.Worker;
import dev.mart.node.WorkerOptions;
import dev.mart.node.store.FolderLock;
import dev.mart.server.NamingNode;
import dev.mart.server.NamingOptions;
import dev.mart.server.auth.AdminPassword;
import dev.mart.server.auth.PrivateFile;
import dev.mart.server.auth.TlsFiles;
import dev.mart.server.cluster.DatabaseOptions;
import dev.mart.server.cluster.EmbeddedZooKeeper;
import dev.mart.server.cluster.WorkerNode;
import dev.mart.server.cluster.ZooKeeperOptions;
import dev.mart.server.importer.ImportFolders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// ZooKeeper, a naming node and workers in one process. They talk over sockets as they would between machines, and
/// each has a folder of its own under the data folder.
public final class LocalCluster implements AutoCloseable {
    private static final int MAX_WORKERS = 32;
    private static final Duration READY_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(10);

    /// How to run the cluster.
    ///
    /// @param sql where clients connect; workers take free ports at the same address
    /// @param adminPassword null to make one up
    /// @param secret null to use the one in the data folder, which the first start makes up
    public record Options(
            Path data,
            int workers,
            int replicas,
            InetSocketAddress sql,
            InetSocketAddress http,
            InetSocketAddress zooKeeper,
            @Nullable String adminPassword,
            @Nullable ClusterSecret secret,
            TlsOptions tls,
            NodeMemory memory,
            ImportFolders imports) {
        public Options {
            checkArgument(workers >= 1 && workers <= MAX_WORKERS, "one process runs from 1 to %s workers", MAX_WORKERS);
            checkArgument(replicas >= 1, "replicas must be at least 1");
        }

        /// Imports use the folders `import` and `drivers` of `data`.
        public static Options onFreePorts(
                Path data, int workers, int replicas, String adminPassword, NodeMemory memory) {
            InetSocketAddress free = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
            return new Options(
                    data,
                    workers,
                    replicas,
                    free,
                    free,
                    free,
                    adminPassword,
                    null,
                    TlsOptions.DEFAULT,
                    memory,
                    new ImportFolders(data.resolve("import"), data.resolve("drivers")));
        }

        @Override
        public String toString() {
            return "local cluster in " + data;
        }
    }

    private final Options options;
    private final FolderLock lock;
    private final ClusterSecret secret;
    private final Map<Integer, WorkerNode> workers = new ConcurrentSkipListMap<>();
    private volatile @Nullable EmbeddedZooKeeper zooKeeper;
    private volatile @Nullable NamingNode naming;

    private LocalCluster(Options options, FolderLock lock, ClusterSecret secret) {
        this.options = options;
        this.lock = lock;
        this.secret = secret;
    }

    /// Returns once SQL is served and every worker has joined.
    public static LocalCluster start(Options options) throws IOException, InterruptedException {
        int existing = workersIn(options.data());
        checkArgument(
                options.workers() >= existing,
                "the data in %s is spread over %s workers, so it cannot start with %s",
                options.data(),
                existing,
                options.workers());
        FolderLock lock = FolderLock.acquire(options.data());
        AutoCloseable started = lock;
        try {
            LocalCluster cluster = new LocalCluster(
                    options, lock, options.secret() != null ? options.secret() : ownSecret(options.data()));
            started = cluster;
            cluster.startNodes();
            return cluster;
        } catch (IOException | InterruptedException | RuntimeException failure) {
            try {
                started.close();
            } catch (Exception e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
    }

    /// How many workers have run in this data folder.
    public static int workersIn(Path data) {
        return (int) IntStream.iterate(0, worker -> Files.exists(workerFolder(data, worker)), worker -> worker + 1)
                .count();
    }

    private static Path workerFolder(Path data, int worker) {
        return data.resolve("worker-" + (worker + 1));
    }

    private static ClusterSecret ownSecret(Path data) throws IOException {
        Path file = data.resolve("cluster-secret");
        return new ClusterSecret(
                Files.exists(file) ? Files.readString(file).strip() : PrivateFile.writeRandomSecret(file));
    }

    private void startNodes() throws IOException, InterruptedException {
        zooKeeper = EmbeddedZooKeeper.start(
                ZooKeeperOptions.standalone(options.data().resolve("zookeeper"), options.zooKeeper())
                        .securedBy(options.tls().mode(), secret));
        List<Callable<?>> starts = new ArrayList<>();
        starts.add(() -> startNaming());
        IntStream.range(0, options.workers()).forEach(worker -> starts.add(() -> startWorker(worker)));
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<?> start : starts.stream().map(threads::submit).toList()) {
                start.get();
            }
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            Throwables.throwIfInstanceOf(cause, IOException.class);
            Throwables.throwIfUnchecked(cause);
            throw new IllegalStateException(e);
        }
        awaitReady();
    }

    /// Waits until SQL is served, and the naming node sees the workers that are running.
    public void awaitReady() throws InterruptedException, IOException {
        Stopwatch waited = Stopwatch.createStarted();
        while (!naming().isReady() || naming().database().liveWorkers() < workers.size()) {
            if (waited.elapsed().compareTo(READY_TIMEOUT) > 0) {
                throw new IOException("the cluster was not ready after " + READY_TIMEOUT.toSeconds() + " s");
            }
            Thread.sleep(POLL_INTERVAL);
        }
    }

    public NamingNode startNaming() throws IOException {
        return startNaming(DatabaseOptions.DEFAULT_CATCH_UP_INTERVAL, DatabaseOptions.DEFAULT_REPAIR_GRACE);
    }

    /// See [DatabaseOptions] for the two durations.
    public NamingNode startNaming(Duration catchUpInterval, Duration repairGrace) throws IOException {
        checkState(naming == null, "the naming node is running");
        DatabaseOptions database = new DatabaseOptions(
                nodeOptions(namingFolder()),
                zooKeeper().connectString(),
                options.replicas(),
                catchUpInterval,
                repairGrace);
        NamingNode started = NamingNode.start(
                new NamingOptions(database, options.sql(), options.http(), options.adminPassword(), options.imports()));
        naming = started;
        return started;
    }

    public void stopNaming() {
        NamingNode running = naming;
        naming = null;
        if (running != null) {
            running.close();
        }
    }

    /// Starts a worker, counted from 0, on its old data if it has run before.
    public Worker startWorker(int index) {
        checkState(!workers.containsKey(index), "worker %s is running", index);
        WorkerNode worker =
                WorkerNode.start(nodeOptions(workerFolder(index)), zooKeeper().connectString(), true);
        workers.put(index, worker);
        return worker.worker();
    }

    public void stopWorker(int index) {
        WorkerNode worker = workers.remove(index);
        if (worker != null) {
            worker.close();
        }
    }

    /// The options of a node of this cluster whose data is in `folder`.
    public WorkerOptions nodeOptions(Path folder) {
        return new WorkerOptions(folder, freePort(), secret, options.memory()).with(options.tls());
    }

    private InetSocketAddress freePort() {
        return new InetSocketAddress(options.sql().getAddress(), 0);
    }

    public EmbeddedZooKeeper zooKeeper() {
        return requireNonNull(zooKeeper, "ZooKeeper is not running");
    }

    public NamingNode naming() {
        return requireNonNull(naming, "the naming node is not running");
    }

    public Worker worker(int index) {
        return requireNonNull(workers.get(index), "the worker is not running").worker();
    }

    /// The running workers, in the order of their folders.
    public List<Worker> workers() {
        return workers.values().stream().map(WorkerNode::worker).toList();
    }

    public Path workerFolder(int index) {
        return workerFolder(options.data(), index);
    }

    public Path namingFolder() {
        return options.data().resolve("naming");
    }

    /// Where the administrator's password is, if the cluster made one up.
    public Path passwordFile() {
        return AdminPassword.file(namingFolder());
    }

    /// Stops clients first and ZooKeeper last, so that no part sees another fail.
    @Override
    public void close() {
        try (lock;
                EmbeddedZooKeeper _ = zooKeeper) {
            stopNaming();
            List.copyOf(workers.keySet()).parallelStream().forEach(this::stopWorker);
        }
    }

    /// The certificate by which an HTTP client on this machine knows the naming node, if that must be called over TLS.
    public Optional<Path> authorityFile() {
        InetAddress listen = options.http().getAddress();
        return options.tls().mode().covers(listen.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : listen)
                ? options.tls()
                        .certificate()
                        .map(Path::toAbsolutePath)
                        .or(() -> Optional.of(TlsFiles.in(namingFolder()).authority()))
                : Optional.empty();
    }
}
