package dev.mart.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.local.LocalCluster;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.AccessChange;
import dev.mart.node.NodeMemory;
import dev.mart.server.cluster.Snapshot;
import dev.mart.server.cluster.Transaction;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.assertj.core.api.ListAssert;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;

/// A real cluster in the test's process, started on first use. After each test it fails if queries left memory, files
/// or tasks behind.
///
/// In a static `@RegisterExtension` field one cluster serves the whole class, and is emptied after each test. In an
/// instance field each test has its own, which costs a second or so: use that to stop nodes.
public final class TestCluster implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    public static final String PASSWORD = "test-password";

    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final int workers;
    private int replicas = 1;
    private NodeMemory memory = new NodeMemory(1L << 30);
    private boolean sharedByClass;
    private boolean keepsTables;
    private Path data;
    private LocalCluster nodes;
    private Connection connection;

    private TestCluster(int workers) {
        this.workers = workers;
    }

    public static TestCluster ofWorkers(int workers) {
        return new TestCluster(workers);
    }

    public TestCluster withReplicas(int copies) {
        replicas = copies;
        return this;
    }

    public TestCluster withMemory(NodeMemory shared) {
        memory = shared;
        return this;
    }

    /// For a class whose tests all read what `@BeforeAll` loaded.
    public TestCluster keepingTables() {
        keepsTables = true;
        return this;
    }

    /// The nodes themselves, to look into, stop and start.
    public LocalCluster nodes() {
        return unchecked(() -> {
            if (data == null) {
                data = Files.createTempDirectory("mart-test");
            }
            if (nodes == null) {
                nodes = LocalCluster.start(LocalCluster.Options.onFreePorts(
                        data, Math.max(workers, LocalCluster.workersIn(data)), replicas, PASSWORD, memory));
            }
            return nodes;
        });
    }

    public Path importFolder() {
        return folder("import");
    }

    public Path driverFolder() {
        return folder("drivers");
    }

    private Path folder(String name) {
        return unchecked(() -> Files.createDirectories(nodes().namingFolder().resolveSibling(name)));
    }

    public NodeMemory memory() {
        return memory;
    }

    /// Stops every node and starts them again on the same data, with other ports.
    public void restart() {
        stop();
        nodes();
    }

    public Endpoint endpoint() {
        return Endpoint.localMart(nodes().naming().sqlPort(), PASSWORD);
    }

    /// A new connection, which the caller closes.
    public Connection connect() {
        return unchecked(() -> endpoint().connect());
    }

    /// The connection behind this class's SQL methods. Settings made on it last until the end of the test.
    public Connection connection() {
        if (connection == null) {
            connection = connect();
        }
        return connection;
    }

    /// Runs one or more statements, and gives the first one's row count.
    public long execute(String sql) {
        return unchecked(() -> executeOrThrow(sql));
    }

    private long executeOrThrow(String sql) throws SQLException {
        try (Statement statement = connection().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            return statement.getLargeUpdateCount();
        }
    }

    /// Runs a `COPY ... FROM STDIN`, and gives its row count.
    public long copyIn(String sql, String input) {
        return unchecked(
                () -> connection().unwrap(PGConnection.class).getCopyAPI().copyIn(sql, new StringReader(input)));
    }

    /// The rows of an answer, each as in `1|north|NULL`.
    public List<String> query(String sql) {
        return unchecked(() -> QueryResult.of(connection(), sql).lines());
    }

    public long queryLong(String sql) {
        return Long.parseLong(Iterables.getOnlyElement(query(sql)));
    }

    public ListAssert<String> assertQuery(String sql) {
        return assertThat(query(sql)).as(sql);
    }

    /// Checks that `sql` fails with this SQLSTATE, and gives the failure.
    public PSQLException assertFails(String sqlState, String sql) {
        PSQLException failure = assertThrows(PSQLException.class, () -> executeOrThrow(sql), sql);
        assertThat(failure.getSQLState())
                .as("the SQLSTATE of %s", failure.getMessage())
                .isEqualTo(sqlState);
        return failure;
    }

    /// Drops all that SQL has made.
    public void dropEverything() {
        disconnect();
        try (Transaction transaction = nodes().naming().database().begin()) {
            try (Snapshot snapshot = transaction.snapshot()) {
                if (snapshot.catalog().tables().isEmpty()
                        && snapshot.catalog().views().isEmpty()
                        && snapshot.catalog().schemas().equals(Set.of("public"))
                        && snapshot.catalog().access().roles().equals(Access.INITIAL.roles())
                        && snapshot.catalog().access().schemas().isEmpty()) {
                    return;
                }
                transaction.dropSchemas(List.copyOf(snapshot.catalog().schemas()), true);
                transaction.changeAccess(
                        Sets.difference(
                                        snapshot.catalog().access().roles().keySet(),
                                        Access.INITIAL.roles().keySet())
                                .stream()
                                .<AccessChange>map(AccessChange.DropRole::new)
                                .toList());
            }
            transaction.createSchema("public");
            transaction.commit();
        }
    }

    /// Waits until no query holds anything. Workers finish a cancelled task a moment after its client is answered.
    public void assertNothingLeaked() {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(PATIENCE)
                .untilAsserted(() -> {
                    assertThat(nodes.workers())
                            .as("workers with running queries")
                            .allMatch(worker -> worker.status().runningQueries() == 0);
                    assertThat(memory.work().usedBytes())
                            .as("bytes held by queries and writes")
                            .isZero();
                    assertThat(spillFiles()).as("spill files").isEmpty();
                });
    }

    private List<String> spillFiles() {
        return Stream.of(data.toFile().listFiles())
                .map(node -> new File(node, "tmp/spill").list())
                .filter(Objects::nonNull)
                .flatMap(Stream::of)
                .toList();
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        sharedByClass = true;
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        try {
            disconnect();
            if (nodes != null) {
                assertNothingLeaked();
                if (sharedByClass && !keepsTables) {
                    dropEverything();
                }
            }
        } finally {
            if (!sharedByClass) {
                afterAll(context);
            }
        }
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        stop();
        if (data != null) {
            MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
            data = null;
        }
    }

    /// Stops every node. The next use starts them again.
    public void stop() {
        disconnect();
        if (nodes != null) {
            nodes.close();
            nodes = null;
        }
    }

    /// Closes [#connection()], as a test must once it has restarted the naming node. The next statement opens another.
    public void disconnect() {
        unchecked(() -> {
            try (Connection _ = connection) {
                connection = null;
                return null;
            }
        });
    }

    private static <T> T unchecked(Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            Throwables.throwIfUnchecked(e);
            throw new IllegalStateException(e.getMessage(), e);
        }
    }
}
