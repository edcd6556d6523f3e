package dev.mart.server.catalog;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.Acl;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;

/// Reads the cluster's state out of ZooKeeper.
public final class StateReader {
    private final CuratorFramework client;
    private final Map<UUID, Long> positions = new HashMap<>();

    StateReader(CuratorFramework client) {
        this.client = client;
    }

    /// The identity of the cluster that this ZooKeeper holds, if it holds one.
    public static Optional<ClusterIdentity> identity(CuratorFramework client) {
        return ZooKeeperClients.patiently(() -> ZooKeeperClients.call(() -> {
            client.getZookeeperClient().getZooKeeper().sync(Znodes.ROOT);
            try {
                ClusterIdentity identity = new StateReader(client).read(Znodes.IDENTITY, ClusterIdentity.class);
                if (identity.format() != ClusterIdentity.FORMAT) {
                    throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "ZooKeeper holds a catalog of format %d, but this version of Mart reads format %d",
                            identity.format(),
                            ClusterIdentity.FORMAT);
                }
                return Optional.of(identity);
            } catch (KeeperException.NoNodeException _) {
                return Optional.empty();
            }
        }));
    }

    /// Only a leader may call this, after it has fenced the last one out: nothing must change while it reads.
    ClusterState readState(Znodes.Head head) throws Exception {
        List<Relation> relations = new ArrayList<>(readChildren(Znodes.VIEWS, View.class));
        for (TableDefinition table : readChildren(Znodes.TABLES, TableDefinition.class)) {
            relations.add(readTable(table));
        }
        return new ClusterState(
                read(Znodes.IDENTITY, ClusterIdentity.class),
                new Catalog(head.version(), List.of(read(Znodes.SCHEMAS, String[].class)), relations)
                        .withAccess(readAccess()),
                read(Znodes.ROSTER, Roster.class),
                Maps.fromProperties(read(Znodes.SETTINGS, Properties.class)),
                client.checkExists().forPath(Znodes.IMPORTS) == null
                        ? Map.of()
                        : Maps.uniqueIndex(readChildren(Znodes.IMPORTS, StoredImport.class), StoredImport::name),
                head.rolledBack());
    }

    private Access readAccess() throws Exception {
        Znodes.StoredAccess stored = read(Znodes.ACCESS, Znodes.StoredAccess.class);
        Map<UUID, Acl> relations = new HashMap<>();
        for (String child : client.getChildren().forPath(Znodes.ACCESS)) {
            relations.put(UUID.fromString(child), read(Znodes.ACCESS + "/" + child, Acl.class));
        }
        return new Access(
                stored.roles(), Maps.fromProperties(read(Znodes.USERS, Properties.class)), stored.schemas(), relations);
    }

    /// The position of each part that was read.
    Map<UUID, Long> positions() {
        return positions;
    }

    private Table readTable(TableDefinition table) throws Exception {
        String folder = Znodes.parts(table.storage().id());
        List<Znodes.StoredPart> parts = new ArrayList<>();
        Map<String, String> marks = new HashMap<>();
        for (String child : client.getChildren().forPath(folder)) {
            if (child.startsWith(Znodes.MARK)) {
                Znodes.StoredMark mark = read(folder + "/" + child, Znodes.StoredMark.class);
                marks.put(mark.key(), mark.value());
            } else {
                parts.add(read(folder + "/" + child, Znodes.StoredPart.class));
            }
        }
        parts.sort(Comparator.comparingLong(Znodes.StoredPart::position));
        parts.forEach(stored -> positions.put(stored.part().id(), stored.position()));
        return new Table(table, Lists.transform(parts, Znodes.StoredPart::part), marks);
    }

    private <T> T read(String path, Class<T> type) throws Exception {
        return Znodes.decode(path, client.getData().forPath(path), type);
    }

    private <T> List<T> readChildren(String parent, Class<T> type) throws Exception {
        List<T> values = new ArrayList<>();
        for (String child : client.getChildren().forPath(parent)) {
            values.add(read(parent + "/" + child, type));
        }
        return values;
    }
}
