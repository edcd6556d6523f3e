package dev.mart.server.cluster;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.Placement;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.SegmentId;
import dev.mart.node.Worker;
import dev.mart.server.backup.Backup;
import dev.mart.server.backup.BackupSummary;
import dev.mart.server.backup.Restore;
import dev.mart.server.catalog.CatalogStore;
import dev.mart.server.catalog.ClusterIdentity;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.catalog.Member;
import dev.mart.server.leader.Term;
import dev.mart.server.placement.Inventory;
import dev.mart.server.placement.Membership;
import dev.mart.server.placement.TableInfo;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The naming node without its listeners. While another naming node leads, whatever needs the catalog fails with 57P03.
public final class Database implements AutoCloseable {
    private final ClusterNode node;
    private final Election election;
    /// The users to make whenever this node comes to lead, if they do not exist.
    private final Map<String, Supplier<String>> initialUsers = new ConcurrentHashMap<>();

    private Database(ClusterNode node, DatabaseOptions options) {
        this.node = node;
        election = new Election(node.zooKeeper(), node.self().id(), store -> {
            Term term = new Term(
                    node.zooKeeper(),
                    store,
                    node.worker(),
                    node.self(),
                    options.node().memory().work());
            return new Leader(term, options);
        });
    }

    /// Waits for ZooKeeper, and makes a new cluster if it holds none. Returns once this node leads or stands by.
    public static Database start(DatabaseOptions options) {
        Database database = new Database(
                ClusterNode.start(options.node(), options.zooKeeper(), options.failoverTimeout()), options);
        try {
            CatalogStore.createIfAbsent(database.node.zooKeeper(), ClusterIdentity.ofNewCluster(options.replicas()));
            database.election.start();
            return database;
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    /// Whether this node serves SQL, as opposed to standing by.
    public boolean isLeader() {
        return election.leader().isPresent();
    }

    /// Whether this node leads, and each fragment that has owners has a live one.
    public boolean isReady() {
        return election.leader()
                .map(Leader::term)
                .filter(term -> {
                    Set<UUID> live = term.presence().live().keySet();
                    return term.state().placement().owners().stream()
                            .allMatch(owners -> owners.isEmpty() || !Collections.disjoint(owners, live));
                })
                .isPresent();
    }

    /// How many workers have their share of the data and answer; 0 on a standby.
    public int liveWorkers() {
        return election.leader()
                .map(leader -> leader.term()
                        .liveMembers(member -> member.state() == Member.State.ACTIVE)
                        .size())
                .orElse(0);
    }

    /// The embedded worker, which holds the dimensions and runs final stages.
    public Worker worker() {
        return node.worker();
    }

    public Transaction begin() {
        return leader().begin();
    }

    public Optional<String> passwordVerifier(String user) {
        return Optional.ofNullable(access().verifiers().get(user))
                .or(() -> Optional.ofNullable(initialUsers.get(user)).map(verifier -> createUser(user, verifier)));
    }

    /// Only asks for the verifier if the user is absent. A standby puts this off until it leads and the user is needed.
    public void createUserIfAbsent(String user, Supplier<String> verifier) {
        initialUsers.put(user, verifier);
        if (isLeader()) {
            var _ = passwordVerifier(user);
        }
    }

    /// The roles, owners and grants as of the last commit.
    public Access access() {
        return state().catalog().access();
    }

    /// The values that ALTER SYSTEM gave.
    public Map<String, String> settings() {
        return state().settings();
    }

    /// Commits a setting for the whole cluster, or removes it if `value` is null.
    public void setSetting(String name, @Nullable String value) {
        leader().term().store().commit(state -> state.withSetting(name, value));
    }

    /// Lists, adds and drains workers.
    public Membership membership() {
        return leader().membership();
    }

    public List<TableInfo> tables() {
        return TableInfo.list(leader().term());
    }

    public Placement placement() {
        return state().placement();
    }

    /// Asks each live member, and this node, which segments it holds.
    public Map<UUID, Set<SegmentId>> segmentsByNode() {
        return Inventory.take(leader().term()).byNode();
    }

    /// Has the nodes fetch what they missed and delete what nothing needs now, without waiting for the next round.
    public void reconcile() {
        leader().reconcile();
    }

    /// Copies the newest catalog version into a folder of this node's host, which may hold an earlier backup.
    public BackupSummary backup(Path folder) {
        return Backup.take(leader().term(), folder);
    }

    /// Fills a cluster that has no tables from a folder of this node's host.
    public BackupSummary restore(Path folder) {
        return Restore.run(leader().term(), folder);
    }

    private String createUser(String user, Supplier<String> verifier) {
        ClusterState after = leader().term().store().commit(state -> {
            Access access = state.catalog().access();
            return access.verifiers().containsKey(user) ? state : state.with(access.withVerifier(user, verifier.get()));
        });
        return requireNonNull(after.catalog().access().verifiers().get(user));
    }

    /// See [CatalogStore#commit].
    @CanIgnoreReturnValue
    public ClusterState commit(UnaryOperator<ClusterState> change) {
        return leader().term().store().commit(change);
    }

    /// As of the last commit.
    public ClusterState state() {
        return leader().term().state();
    }

    private Leader leader() {
        return election.leader()
                .orElseThrow(
                        () -> SqlError.of(SqlState.CANNOT_CONNECT_NOW, "this naming node does not lead the cluster")
                                .hint("List all the naming nodes in the connection string, and the client will find"
                                        + " the one that does."));
    }

    @Override
    public void close() {
        try (node) {
            election.close();
        }
    }
}
