package dev.mart.node;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.NodeStatus;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import dev.mart.common.rpc.Calls;
import dev.mart.common.rpc.Network;
import dev.mart.common.rpc.RpcClient;
import dev.mart.common.rpc.RpcServer;
import dev.mart.engine.flow.Cancellation;
import dev.mart.node.query.Queries;
import dev.mart.node.query.QueryResources;
import dev.mart.node.query.QueryRun;
import dev.mart.node.query.StagedPlan;
import dev.mart.node.segment.Holdings;
import dev.mart.node.segment.SegmentTransfer;
import dev.mart.node.store.DataFolder;
import dev.mart.node.store.Fence;
import dev.mart.node.store.SegmentStore;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Stores segments and runs stages, as other nodes ask.
public final class Worker implements AutoCloseable {
    private static final int DISK_THREADS = 8;
    private static final int FETCH_THREADS = 32;

    /// Closed in this order.
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final UUID run = UUID.randomUUID();
    private final NodeMemory memory;
    private final Network network;
    private final DataFolder folder;
    private final Fence fence;
    private final SegmentStore store;
    private final RpcClient client;
    private final SegmentTransfer transfer;
    private final Holdings holdings;
    private final LongAdder sentRows = new LongAdder();
    private final Queries queries;
    /// Calls into RocksDB would pin a virtual thread's processor for a whole sync, so they get platform threads.
    private final ExecutorService disk;
    /// Apart from `disk`, or two nodes that fetch from each other could use up the threads that must answer them.
    private final ExecutorService fetches;
    private final RpcServer server;

    private Worker(WorkerOptions options, @Nullable UUID cluster) {
        try {
            memory = options.memory();
            network = new Network(
                    options.secret(), options.silenceLimit(), options.tls().mode());
            folder = new DataFolder(options.data());
            closers.push(folder::close);
            fence = new Fence(folder);
            closers.push(fence::close);
            if (cluster != null) {
                fence.checkCluster(cluster);
            }
            store = new SegmentStore(folder, options.reservedDiskBytes());
            closers.push(store::close);
            disk = threads("mart-disk", DISK_THREADS);
            fetches = threads("mart-fetch", FETCH_THREADS);
            client = new RpcClient(network);
            transfer = new SegmentTransfer(folder.id(), store, client);
            holdings = new Holdings(folder.id(), store, transfer, memory.caches());
            closers.push(holdings::close);
            queries = new Queries(new QueryResources(
                    folder.id(),
                    holdings,
                    client,
                    memory.work(),
                    memory.exchanges(),
                    memory.alignedColumns(),
                    folder.spill(),
                    sentRows));
            closers.push(queries::close);
            closers.push(client::close);
            server = new RpcServer(network, options.listen(), folder.id(), this::answer);
            closers.push(server::close);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /// Starts a worker, which joins the cluster of the first leader that speaks to it unless it has one already.
    public static Worker start(WorkerOptions options) {
        return new Worker(options, null);
    }

    /// As [#start(WorkerOptions)], but fails with 55000 if the data folder belongs to a cluster other than
    /// `cluster`.
    public static Worker start(WorkerOptions options, UUID cluster) {
        return new Worker(options, cluster);
    }

    public UUID id() {
        return folder.id();
    }

    public int port() {
        return server.port();
    }

    /// The client that this node calls others with.
    public RpcClient client() {
        return client;
    }

    public Path spillFolder() {
        return folder.spill();
    }

    /// Answers a request from this process, without the network.
    @SuppressWarnings("unchecked") // Each request is answered with the reply that it declares.
    public <R extends Reply> CompletableFuture<R> call(Request<R> request) {
        try {
            return (CompletableFuture<R>) answer(request);
        } catch (SqlError e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /// Begins this node's share of a query that it coordinates.
    public QueryRun open(Request.RunQuery request, StagedPlan plan) {
        transfer.knowPeers(request.nodes());
        return queries.open(request, plan);
    }

    /// The memory that it has for all dimensions.
    public long dimensionBytes() {
        return memory.dimensionBytes();
    }

    public NodeStatus status() {
        return new NodeStatus(
                id(),
                run,
                fence.cluster().orElse(null),
                store.storedBytes(),
                folder.freeBytes(),
                memory.work().usedBytes() + memory.exchanges().usedBytes(),
                queries.running(),
                queries.queriesRun(),
                network.sentBytes(),
                sentRows.sum(),
                holdings.dimensionPulls(),
                transfer.fetchedSegments(),
                transfer.servedBytes(),
                transfer.repairedSegments());
    }

    private CompletableFuture<? extends Reply> answer(Request<?> request) {
        return switch (request) {
            case Request.GetStatus _ -> on(disk, request, () -> new Reply.Status(status()));
            case Request.Announce _ -> on(disk, request, () -> Reply.DONE);
            case Request.StoreSegments put -> doOn(disk, request, () -> transfer.receive(put.segments()));
            case Request.EnsureSegments ensure -> ensure(ensure);
            case Request.FetchSegments fetch ->
                on(disk, request, () -> new Reply.Segments(transfer.serve(fetch.ids())));
            case Request.Scrub scrub ->
                on(fetches, request, () -> new Reply.SegmentIds(transfer.scrub(scrub.ids(), scrub.sources())));
            case Request.FindMissing find ->
                on(disk, request, () -> new Reply.SegmentIds(transfer.missing(find.ids())));
            case Request.ListSegments _ -> on(disk, request, () -> new Reply.SegmentIds(store.list()));
            case Request.DeleteSegments delete -> doOn(disk, request, () -> holdings.delete(delete.ids()));
            case Request.RunQuery run ->
                queries.run(run, () -> {
                    fence.admit(run.leader());
                    transfer.knowPeers(run.nodes());
                });
            case Request.StopQuery stop -> doOn(Runnable::run, request, () -> queries.stop(stop.attempt()));
            case Request.GetProgress progress ->
                CompletableFuture.completedFuture(queries.progress(progress.attempt()));
            case Request.Deliver delivery -> queries.deliver(delivery);
            case Request.Unblock unblock -> doOn(Runnable::run, request, () -> queries.unblock(unblock));
            case Request.ShareMatches matches -> CompletableFuture.completedFuture(queries.shareMatches(matches));
        };
    }

    /// Stops early if the caller goes away.
    private CompletableFuture<Reply> ensure(Request.EnsureSegments request) {
        Cancellation abandoned = new Cancellation();
        CompletableFuture<Reply> done =
                doOn(fetches, request, () -> transfer.ensure(request.ids(), request.sources(), abandoned));
        var _ = done.whenComplete((_, failure) -> {
            if (failure != null) {
                abandoned.cancel(Calls.errorOf(failure));
            }
        });
        return done;
    }

    private CompletableFuture<Reply> doOn(Executor threads, Request<?> request, Runnable work) {
        return on(threads, request, () -> {
            work.run();
            return Reply.DONE;
        });
    }

    private CompletableFuture<Reply> on(Executor threads, Request<?> request, Supplier<Reply> work) {
        return CompletableFuture.supplyAsync(
                () -> {
                    if (request instanceof Request.Fenced<?> fenced) {
                        fence.admit(fenced.leader());
                    }
                    return work.get();
                },
                threads);
    }

    private ExecutorService threads(String name, int count) {
        var pool = new ThreadPoolExecutor(
                count,
                count,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().daemon().name(name + "-", 0).factory(),
                (_, _) -> {
                    throw SqlError.of(SqlState.CONNECTION_FAILURE, "the node is shutting down");
                });
        pool.allowCoreThreadTimeOut(true);
        closers.push(pool::shutdown);
        return pool;
    }

    @Override
    public synchronized void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
