package dev.mart.server.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.catalog.CatalogStore;
import dev.mart.server.catalog.Znodes;
import dev.mart.server.catalog.ZooKeeperClients;
import dev.mart.server.leader.Waiting;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;
import org.apache.curator.framework.recipes.leader.Participant;
import org.apache.curator.framework.state.ConnectionStateListener;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A naming node's standing in Curator's election. It leads from winning until it loses its ZooKeeper session or finds
/// that it cannot commit, and then stands again.
final class Election implements AutoCloseable {
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);
    private static final Duration ELECTION_TIMEOUT = Duration.ofSeconds(10);
    private static final Logger LOG = LoggerFactory.getLogger(Election.class);

    private final CuratorFramework zooKeeper;
    private final String candidate;
    private final Function<CatalogStore, Leader> inaugurate;
    private final Thread thread =
            Thread.ofPlatform().name("mart-election").daemon().unstarted(this::run);
    private final CountDownLatch closing = new CountDownLatch(1);
    private volatile CompletableFuture<Void> candidacyOver = new CompletableFuture<>();
    private volatile @Nullable Leader leader;
    private volatile @Nullable SqlError failure;
    private volatile boolean standingBy;

    /// `candidate` is the id of the node's data folder.
    Election(CuratorFramework zooKeeper, UUID candidate, Function<CatalogStore, Leader> inaugurate) {
        this.zooKeeper = zooKeeper;
        this.candidate = candidate.toString();
        this.inaugurate = inaugurate;
    }

    /// Returns once this node leads or knows that another does, or throws what kept it from leading.
    void start() {
        thread.start();
        Waiting.until(() -> leader != null || standingBy || failure != null, ELECTION_TIMEOUT.multipliedBy(6));
        SqlError refusal = failure;
        if (refusal != null && refusal.state() != SqlState.CONNECTION_FAILURE) {
            throw refusal;
        }
    }

    Optional<Leader> leader() {
        return Optional.ofNullable(leader)
                .filter(current -> !current.term().store().isDeposed());
    }

    private void run() {
        while (true) {
            candidacyOver = new CompletableFuture<>();
            if (closing.getCount() == 0) {
                return;
            }
            try {
                stand(candidacyOver);
                failure = null;
            } catch (Exception e) {
                SqlError error = ZooKeeperClients.failure(e);
                if (failure == null) {
                    LOG.warn(
                            "This naming node cannot lead: {}",
                            error.getMessage(),
                            error.state() == SqlState.INTERNAL_ERROR ? e : null);
                }
                failure = error;
                var _ = Uninterruptibles.awaitUninterruptibly(closing, PAUSE_AFTER_FAILURE);
            }
        }
    }

    private void stand(CompletableFuture<Void> over) throws Exception {
        withdrawEarlierCandidacies();
        CompletableFuture<Void> won = new CompletableFuture<>();
        // The latch gives up silently if ZooKeeper fails it, so any break in the connection starts a waiting node anew.
        ConnectionStateListener onBreak = (_, state) -> {
            if (!state.isConnected() && !won.isDone()) {
                over.complete(null);
            }
        };
        zooKeeper.getConnectionStateListenable().addListener(onBreak);
        try (LeaderLatch latch = new LeaderLatch(zooKeeper, Znodes.ELECTION, candidate)) {
            latch.addListener(new LeaderLatchListener() {
                @Override
                public void isLeader() {
                    won.complete(null);
                }

                @Override
                public void notLeader() {
                    over.complete(null);
                }
            });
            latch.start();
            Waiting.until(() -> won.isDone() || over.isDone() || anotherLeads(latch), ELECTION_TIMEOUT);
            standingBy = !won.isDone();
            CompletableFuture.anyOf(won, over).join();
            if (!over.isDone()) {
                lead(CatalogStore.takeOver(zooKeeper, latch.getLastPathIsLeader()), over);
            }
        } finally {
            zooKeeper.getConnectionStateListenable().removeListener(onBreak);
        }
    }

    private boolean anotherLeads(LeaderLatch latch) {
        Participant first = ZooKeeperClients.call(latch::getLeader);
        return first.isLeader() && !first.getId().equals(candidate);
    }

    private void lead(CatalogStore store, CompletableFuture<Void> over) {
        try (Leader elected = inaugurate.apply(store)) {
            leader = elected;
            failure = null;
            LOG.info("This naming node leads the cluster, in epoch {}", store.epoch());
            CompletableFuture.anyOf(over, store.deposed().toCompletableFuture()).join();
            leader = null;
            if (closing.getCount() > 0) {
                LOG.warn("This naming node no longer leads the cluster");
            }
        }
    }

    /// This process has locked its data folder, so a candidate with its id is one that has died or given up. Removing
    /// it saves waiting for its session to end.
    private void withdrawEarlierCandidacies() throws Exception {
        zooKeeper.createContainers(Znodes.ELECTION);

        for (String child : zooKeeper.getChildren().forPath(Znodes.ELECTION)) {
            String path = Znodes.ELECTION + "/" + child;
            try {
                if (new String(zooKeeper.getData().forPath(path), UTF_8).equals(candidate)) {
                    zooKeeper.delete().forPath(path);
                }
            } catch (KeeperException.NoNodeException _) {
                // That candidate has just gone.
            }
        }
    }

    @Override
    public void close() {
        closing.countDown();
        candidacyOver.complete(null);
        Uninterruptibles.joinUninterruptibly(thread);
    }
}
