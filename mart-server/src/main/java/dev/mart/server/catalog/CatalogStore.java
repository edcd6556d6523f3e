package dev.mart.server.catalog;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.data.Stat;

/// One leader's hold on the state in ZooKeeper. Its commits pass through one queue, and each is one `multi` that
/// checks the leader's epoch, so that a leader which has been replaced can change nothing.
public final class CatalogStore {
    /// How long a commit goes on asking after ZooKeeper has stopped answering.
    private static final Duration SETTLE_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration RECONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(100);
    private static final int DELETES_PER_MULTI = 1000;

    private final CuratorFramework client;
    private final int epoch;
    private final Map<UUID, Long> positions;
    private final ReentrantLock queue = new ReentrantLock(true);
    private final CompletableFuture<Void> deposed = new CompletableFuture<>();
    private volatile ClusterState state;
    /// The version that ZooKeeper gives the head znode.
    private int headVersion;

    private CatalogStore(CuratorFramework client, int epoch) throws Exception {
        this.client = client;
        this.epoch = epoch;
        Stat stat = new Stat();
        StateReader reader = new StateReader(client);
        state = reader.readState(readHead(stat));
        positions = reader.positions();
        headVersion = stat.getVersion();
    }

    /// Makes a cluster with nothing in it, unless ZooKeeper already has one.
    public static void createIfAbsent(CuratorFramework client, ClusterIdentity identity) {
        createIfAbsent(client, StateWriter.ofNewCluster(identity));
        createIfAbsent(client, List.of(StateWriter.ofFirstRoles()));
    }

    private static void createIfAbsent(CuratorFramework client, List<Op> creations) {
        ZooKeeperClients.patiently(() -> ZooKeeperClients.call(() -> {
            client.createContainers(Znodes.ROOT);
            try {
                return client.getZookeeperClient().getZooKeeper().multi(creations);
            } catch (KeeperException.NodeExistsException _) {
                return List.of();
            }
        }));
    }

    /// Begins a new epoch, which fences out every earlier leader, and reads the state. It fails if the znode by which
    /// this node won the election is gone.
    public static CatalogStore takeOver(CuratorFramework client, String electionZnode) {
        return ZooKeeperClients.call(() -> {
            List<OpResult> results = client.getZookeeperClient()
                    .getZooKeeper()
                    .multi(List.of(Op.check(electionZnode, -1), Op.setData(Znodes.EPOCH, new byte[0], -1)));
            return new CatalogStore(
                    client,
                    ((OpResult.SetDataResult) results.getLast()).getStat().getVersion());
        });
    }

    public int epoch() {
        return epoch;
    }

    /// The state as of the last commit.
    public ClusterState state() {
        return state;
    }

    /// Completes once this store can no longer commit: there is a newer leader, or it lost track of a commit.
    public CompletionStage<Void> deposed() {
        return deposed;
    }

    public boolean isDeposed() {
        return deposed.isDone();
    }

    /// Refuses all further commits.
    public void close() {
        deposed.complete(null);
    }

    /// Applies `change` to the newest state and makes the result durable, unless it is no different. The change may
    /// refuse by throwing. A failure means that nothing was committed, except for 08007, which leaves that open.
    @CanIgnoreReturnValue
    public ClusterState commit(UnaryOperator<ClusterState> change) {
        queue.lock();
        try {
            requireLeading();
            ClusterState changed = change.apply(state);
            StateWriter writer = new StateWriter(positions);
            List<List<Op>> multis = writer.diff(state, changed);
            if (multis.getLast().isEmpty() && changed.rolledBack() == state.rolledBack()) {
                return state;
            }
            Znodes.Head head = new Znodes.Head(state.version() + 1, UUID.randomUUID(), changed.rolledBack());
            requireConnection();
            multis.subList(0, multis.size() - 1).forEach(this::fenced);
            send(head, multis.getLast());
            writer.committed();
            headVersion++;
            state = changed.with(changed.catalog().withVersion(head.version()));
            return state;
        } finally {
            queue.unlock();
        }
    }

    /// Proves, by a write, that this is still the leader and that ZooKeeper is at this store's version. No commit is
    /// unsettled when it returns.
    public void fence() {
        queue.lock();
        try {
            requireLeading();
            fenced(List.of(Op.check(Znodes.HEAD, headVersion), Op.setData(Znodes.PARTS, new byte[0], -1)));
        } finally {
            queue.unlock();
        }
    }

    /// Deletes the part znodes of tables that were dropped or truncated.
    public void sweep() {
        List<String> folders = ZooKeeperClients.call(() -> client.getChildren().forPath(Znodes.PARTS));
        // The commit that made a listed folder may not have been published yet.
        fence();
        Set<UUID> inUse = state.catalog().tables().stream()
                .map(table -> table.definition().storage().id())
                .collect(Collectors.toSet());
        for (UUID storage : Lists.transform(folders, UUID::fromString)) {
            if (!inUse.contains(storage)) {
                String folder = Znodes.parts(storage);
                List<String> parts =
                        ZooKeeperClients.call(() -> client.getChildren().forPath(folder));
                for (List<String> some : Lists.partition(parts, DELETES_PER_MULTI)) {
                    fenced(Lists.transform(some, part -> Op.delete(folder + "/" + part, -1)));
                }
                fenced(List.of(Op.delete(folder, -1)));
            }
        }
    }

    public static SqlError notLeading() {
        return SqlError.of(SqlState.ADMIN_SHUTDOWN, "this naming node no longer leads the cluster")
                .hint("Connect again, to reach the one that does.");
    }

    public void requireLeading() {
        if (deposed.isDone()) {
            throw notLeading();
        }
    }

    /// Waits while ZooKeeper is out of reach, and fails if this is then not the leader. The client notices a broken
    /// connection before its session can end, so a leader that is cut off stops reading before another can commit.
    /// And sending a commit into such a connection would leave its outcome in doubt for no reason.
    public void requireConnection() {
        int seconds = (int) RECONNECT_TIMEOUT.toSeconds();
        if (!client.getZookeeperClient().isConnected()
                && !ZooKeeperClients.call(() -> client.blockUntilConnected(seconds, TimeUnit.SECONDS))) {
            close();
            throw notLeading().detail("It has lost contact with ZooKeeper.");
        }
        requireLeading();
    }

    /// Sends the commit until ZooKeeper answers. That is safe because it names the head's version: a copy that follows
    /// one which got through is refused, and the head then tells which commit came first.
    private void send(Znodes.Head head, List<Op> changes) {
        List<Op> operations = new ArrayList<>(changes);
        operations.addFirst(Op.setData(Znodes.HEAD, Znodes.encode(head), headVersion));
        long deadline = System.nanoTime() + SETTLE_TIMEOUT.toNanos();
        for (boolean inDoubt = false; ; inDoubt = true) {
            try {
                try {
                    multi(operations);
                } catch (KeeperException.BadVersionException
                        | KeeperException.NoNodeException
                        | KeeperException.NodeExistsException
                        | KeeperException.NoAuthException refusal) {
                    settle(head, inDoubt, refusal);
                }
                return;
            } catch (SqlError settled) {
                close();
                throw settled;
            } catch (Exception lost) {
                if (lost instanceof InterruptedException || System.nanoTime() - deadline > 0) {
                    // The next leader, which may be this node, fences the commit out and then reads what became of it.
                    close();
                    throw unknownOutcome(ZooKeeperClients.failure(lost));
                }
                Uninterruptibles.sleepUninterruptibly(RETRY_PAUSE);
            }
        }
    }

    /// Returns if an earlier copy of the refused commit took place.
    private void settle(Znodes.Head ours, boolean inDoubt, KeeperException refusal) throws Exception {
        if (inDoubt) {
            client.getZookeeperClient().getZooKeeper().sync(Znodes.HEAD);
            Znodes.Head head = readHead(new Stat());
            if (head.commit().equals(ours.commit())) {
                return;
            }
            if (head.version() > ours.version()) {
                throw unknownOutcome(refusal);
            }
        }
        throw notLeading().causedBy(refusal);
    }

    private static SqlError unknownOutcome(Exception cause) {
        return SqlError.of(SqlState.TRANSACTION_RESOLUTION_UNKNOWN, "lost contact with ZooKeeper during the commit")
                .detail("The transaction took place either whole or not at all.")
                .causedBy(cause);
    }

    private void fenced(List<Op> operations) {
        ZooKeeperClients.call(() -> {
            try {
                return multi(operations);
            } catch (KeeperException.BadVersionException e) {
                close();
                throw notLeading().causedBy(e);
            }
        });
    }

    /// Goes past Curator, whose operations would wait for a connection and hide whether anything was sent.
    private List<OpResult> multi(List<Op> operations) throws Exception {
        return client.getZookeeperClient()
                .getZooKeeper()
                .multi(ImmutableList.<Op>builder()
                        .add(Op.check(Znodes.EPOCH, epoch))
                        .addAll(operations)
                        .build());
    }

    private Znodes.Head readHead(Stat stat) throws Exception {
        return Znodes.decode(Znodes.HEAD, client.getData().storingStatIn(stat).forPath(Znodes.HEAD), Znodes.Head.class);
    }
}
