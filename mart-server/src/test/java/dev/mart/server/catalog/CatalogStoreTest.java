package dev.mart.server.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.Acl;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.common.catalog.Deletion;
import dev.mart.common.catalog.ForeignKey;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Privilege;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Securable;
import dev.mart.common.catalog.Storage;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.common.catalog.ViewSource;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Sort;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.server.cluster.EmbeddedZooKeeper;
import dev.mart.server.cluster.ZooKeeperOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CatalogStoreTest {
    private static final ClusterSecret SECRET = new ClusterSecret("test");
    private static final ClusterIdentity IDENTITY = new ClusterIdentity(1, new UUID(0, 1), 2, 2);
    private static final TableDefinition SALE = new TableDefinition(
            new UUID(0, 2),
            QualifiedName.inPublic("sale"),
            false,
            List.of(
                    new ColumnDefinition(
                            "id", SqlType.BIGINT, true, new Expression.Constant(Value.NULL, SqlType.BIGINT)),
                    new ColumnDefinition(
                            "amount",
                            SqlType.decimal(12, 2),
                            false,
                            new Expression.Cast(
                                    new Expression.Constant(Value.of(new BigDecimal("1.50")), SqlType.NUMERIC),
                                    SqlType.decimal(12, 2),
                                    false))),
            List.of(0),
            List.of(0),
            List.of(new Sort.Key(1, true, false)));

    @TempDir
    Path folder;

    private EmbeddedZooKeeper server;
    private CuratorFramework client;
    private CatalogStore store;

    @BeforeEach
    void startCluster() {
        server = EmbeddedZooKeeper.start(
                ZooKeeperOptions.standalone(folder, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)));
        client = ZooKeeperClients.connect(server.connectString(), SECRET);
        CatalogStore.createIfAbsent(client, IDENTITY);
        store = takeOver(client);
    }

    @AfterEach
    void stopCluster() {
        client.close();
        server.close();
    }

    @Test
    void whatAZnodeLeavesOutIsEmpty() {
        String json = new String(Znodes.encode(SALE), UTF_8).replaceFirst(",\"foreignKeys\".*", "}");
        assertThat(json).doesNotContain("storage");
        assertThat(Znodes.decode("table", json.getBytes(UTF_8), TableDefinition.class))
                .isEqualTo(SALE);
    }

    @Test
    void znodeLayoutIsPinned() throws Exception {
        UUID worker = new UUID(0, 5);
        View view = new View(
                new UUID(0, 3),
                new QualifiedName("report", "ids"),
                "SELECT id FROM sale",
                List.of("public"),
                List.of(new Column("id", SqlType.BIGINT)),
                List.of(SALE.id()),
                Map.of(SALE.id(), new ViewSource(SALE.qualifiedName(), List.of(new ViewSource.Place("id", 0, true)))));
        Part part = new Part(new UUID(0, 4), 7, List.of(1, 0), List.of(ColumnStatistics.EMPTY));
        commit(
                store,
                new Change.CreateSchema("report"),
                new Change.CreateTable(SALE),
                new Change.CreateView(view, false),
                new Change.AddPart(SALE, part),
                new Change.AddPart(
                        SALE,
                        new Part(
                                new UUID(0, 6),
                                1,
                                List.of(1, 0),
                                List.of(9L, 0L),
                                List.of(),
                                List.of(new Deletion(part.id(), 2)))),
                new Change.SetMark(SALE, Marks.ofLabel("monday"), null, "1700000000000"),
                new Change.Alter(
                        SALE,
                        SALE.withForeignKeys(List.of(new ForeignKey("parent", List.of(1), SALE.id())))
                                .withStorage(new Storage(SALE.id(), List.of(1), Map.of(2, Value.of(7)))),
                        false));
        ClusterState written = store.commit(state -> state.with(state.catalog()
                        .access()
                        .withVerifier("admin", "verifier")
                        .with(Securable.of(view), Acl.of("admin", Set.of(Privilege.SELECT)))
                        .with(Securable.schema("report"), Acl.of("admin", Set.of(Privilege.USAGE))))
                .withSetting("join.grid.maxrow", "5")
                .with(state.roster()
                        .with(new Member(worker, "host:7", Member.State.ACTIVE))
                        .withOwners(1, List.of(worker))));

        String layout = dump(Znodes.ROOT)
                .replaceAll("\"commit\":\"[^\"]+\"", "\"commit\":ID")
                .replace("00000000-0000-0000-0000-00000000000", "id");
        assertThat(layout).isEqualTo(Resources.toString(Resources.getResource(getClass(), "znodes.txt"), UTF_8));
        assertThat(takeOver(client).state())
                .usingRecursiveComparison()
                .comparingOnlyFields("identity", "roster", "settings")
                .isEqualTo(written);
        assertThat(takeOver(client).state().catalog().access())
                .isEqualTo(written.catalog().access());
        assertThat(takeOver(client).state().catalog().relations())
                .containsExactlyInAnyOrderElementsOf(written.catalog().relations());
    }

    @Test
    void partsKeepTheirOrderThroughMergesAndTakeovers() {
        commit(store, new Change.CreateTable(SALE));
        List<Part> parts = parts(12);
        parts.forEach(part -> commit(store, new Change.AddPart(SALE, part)));
        List<Part> merged = parts(2);
        commit(
                store,
                new Change.MergeParts(new Table(SALE, parts), List.of(parts.get(3), parts.get(5)), merged.get(0)));
        store = takeOver(client);
        commit(
                store,
                new Change.MergeParts(new Table(SALE, parts), parts.subList(0, 2), merged.get(1)),
                new Change.AddPart(SALE, parts(1).getFirst()));

        List<Part> expected = Change.current(store.state().catalog(), SALE).parts();
        assertThat(expected).startsWith(merged.get(1), parts.get(2), merged.get(0), parts.get(4), parts.get(6));
        assertThat(Change.current(takeOver(client).state().catalog(), SALE).parts())
                .isEqualTo(expected);
    }

    @Test
    void aReplacedLeaderCanChangeNothing() {
        CatalogStore successor = takeOver(client);

        assertFails(SqlState.ADMIN_SHUTDOWN, () -> commit(store, new Change.CreateTable(SALE)));
        assertThat(store.isDeposed()).isTrue();
        assertThat(takeOver(client).state().version()).isZero();
        assertFails(SqlState.ADMIN_SHUTDOWN, successor::fence);
    }

    @ParameterizedTest
    @EnumSource
    void aCommitTakesPlaceOnceWhateverIsLost(CuttableLink.Loss loss) throws IOException {
        try (CuttableLink link = new CuttableLink(server.port());
                CuratorFramework linked = ZooKeeperClients.connect(link.address(), SECRET)) {
            store = takeOver(linked);
            link.lose(loss, Znodes.TABLES, () -> {});
            commit(store, new Change.CreateTable(SALE));
            commit(store, new Change.AddPart(SALE, parts(1).getFirst()));

            assertThat(link.fired()).isTrue();
            assertThat(takeOver(client).state().version()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCommitInDoubtIsSettledAlsoAfterATakeover(CuttableLink.Loss loss) throws IOException {
        try (CuttableLink link = new CuttableLink(server.port());
                CuratorFramework linked = ZooKeeperClients.connect(link.address(), SECRET)) {
            store = takeOver(linked);
            link.lose(loss, Znodes.TABLES, () -> takeOver(client));
            if (loss == CuttableLink.Loss.REPLY) {
                commit(store, new Change.CreateTable(SALE));
            } else {
                assertFails(SqlState.ADMIN_SHUTDOWN, () -> commit(store, new Change.CreateTable(SALE)));
            }

            assertThat(link.fired()).isTrue();
            assertThat(takeOver(client).state().catalog().tables()).hasSize(loss == CuttableLink.Loss.REPLY ? 1 : 0);
        }
    }

    @Test
    void aNewTableMayHaveMorePartsThanOneMultiHolds() throws Exception {
        Table table = new Table(SALE, parts(300, 30));
        commit(store, new Change.Restore(table, Access.INITIAL.acl(Securable.of(table))));
        store = takeOver(client);
        assertThat(store.state().catalog().tables()).containsExactly(table);

        assertFails(
                SqlState.PROGRAM_LIMIT_EXCEEDED,
                () -> commit(
                        store,
                        parts(300, 30).stream()
                                .map(part -> new Change.AddPart(SALE, part))
                                .toArray(Change[]::new)));
        commit(store, new Change.Drop(List.of(table), false));
        store.sweep();
        assertThat(client.getChildren().forPath(Znodes.PARTS)).isEmpty();
    }

    @Test
    void anotherSecretCanReadNothing() {
        try (CuratorFramework stranger = ZooKeeperClients.connect(server.connectString(), new ClusterSecret("other"))) {
            assertFails(SqlState.INVALID_PASSWORD, () -> StateReader.identity(stranger));
            assertThatThrownBy(() -> stranger.getData().forPath(Znodes.USERS))
                    .isInstanceOf(KeeperException.NoAuthException.class);
            assertThatThrownBy(() -> stranger.getChildren().forPath(Znodes.ROOT))
                    .isInstanceOf(KeeperException.NoAuthException.class);
        }
    }

    @Test
    void aNewerFormatIsRefused() throws Exception {
        client.setData().forPath(Znodes.IDENTITY, Znodes.encode(new ClusterIdentity(2, IDENTITY.id(), 2, 2)));
        assertFails(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, () -> StateReader.identity(client));
    }

    private static CatalogStore takeOver(CuratorFramework client) {
        return CatalogStore.takeOver(client, Znodes.ROOT);
    }

    private static void commit(CatalogStore store, Change... changes) {
        store.commit(state -> state.with(Change.applyAll(List.of(changes), state.catalog())));
    }

    private static List<Part> parts(int count) {
        return parts(count, 0);
    }

    private static List<Part> parts(int count, int columns) {
        return Stream.generate(() -> new Part(
                        UUID.randomUUID(), 1, List.of(1, 0), Collections.nCopies(columns, ColumnStatistics.EMPTY)))
                .limit(count)
                .toList();
    }

    private static void assertFails(SqlState state, Runnable action) {
        assertThatThrownBy(action::run)
                .isInstanceOfSatisfying(
                        SqlError.class, error -> assertThat(error.state()).isEqualTo(state));
    }

    private String dump(String path) throws Exception {
        StringBuilder text = new StringBuilder(
                        (path + " " + new String(client.getData().forPath(path), UTF_8)).strip())
                .append('\n');
        for (String child : new TreeSet<>(client.getChildren().forPath(path))) {
            text.append(dump(path + "/" + child));
        }
        return text.toString();
    }
}
