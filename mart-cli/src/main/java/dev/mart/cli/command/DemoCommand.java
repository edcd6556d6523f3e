package dev.mart.cli.command;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.google.common.base.Stopwatch;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.local.LocalCluster;
import dev.mart.cli.ssb.Ssb;
import dev.mart.cli.ssb.SsbTable;
import dev.mart.node.NodeMemory;
import dev.mart.server.NamingNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart demo`.
@Command(name = "demo", description = "Run star joins on a throwaway cluster of three workers, and show their plan.")
public final class DemoCommand implements Callable<Integer> {
    private static final int WORKERS = 3;
    private static final int REPLICAS = 2;
    private static final int SHOWN_ROWS = 5;
    private static final int RUNS = 10;
    private static final List<String> QUERIES = List.of("q2.1", "q3.1", "q4.1");

    @Spec
    CommandSpec spec;

    @Option(names = "--scale", paramLabel = "N", description = "Scale 1 has six million fact rows. Default: 0.2.")
    double scale = 0.2;

    @Option(names = "--serve", description = "Leave the sample running, and print the web console's address.")
    boolean serve;

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        checkArgument(scale > 0, "--scale must be above zero");
        // The nodes' routine news would bury the answers.
        ((Logger) LoggerFactory.getLogger("dev.mart")).setLevel(Level.WARN);
        Path data = Files.createTempDirectory("mart-demo");
        String password = UUID.randomUUID().toString();
        out().printf("Starting ZooKeeper, a naming node and %d workers...%n", WORKERS);
        try (Closer resources = Closer.create()) {
            resources.register(() -> MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE));
            LocalCluster cluster = LocalCluster.start(
                    LocalCluster.Options.onFreePorts(data, WORKERS, REPLICAS, password, NodeMemory.ofHeap()));
            resources.register(cluster::close);
            demonstrate(Endpoint.localMart(cluster.naming().sqlPort(), password));
            if (serve) {
                ServerCommand.serveUntilStopped(resources, invitation(cluster.naming(), password), out());
            }
        }
        out().printf("%nTo explore this sample in the web console, run \"mart demo --serve\".");
        out().printf("%nTo keep data of your own, run \"mart start\", then \"mart sql\" or any PostgreSQL client.%n");
        return 0;
    }

    private void demonstrate(Endpoint endpoint) throws SQLException, IOException {
        try (Connection connection = endpoint.connect()) {
            load(connection);
            for (String name : QUERIES) {
                show(connection, requireNonNull(Ssb.queries().get(name)));
            }
            explain(connection, requireNonNull(Ssb.queries().get(QUERIES.getLast())));
        }
    }

    private static String invitation(NamingNode naming, String password) {
        return """

            Mart is ready: postgresql://admin@127.0.0.1:%d/mart, http://127.0.0.1:%d
            Open the second address for the console, and sign in as admin with the password %s
            Ctrl-C stops it and deletes the data.\
            """.formatted(naming.sqlPort(), naming.httpPort(), password);
    }

    private void load(Connection connection) throws SQLException, IOException {
        out().printf("%nLoading Star Schema Benchmark data. Each worker gets every dimension whole, and a share of"
                + " lineorder.%n");
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.execute(Ssb.schema());
        }
        for (SsbTable table : SsbTable.values()) {
            Stopwatch time = Stopwatch.createStarted();
            long rows = Ssb.load(connection, table, scale);
            out().printf(
                            Locale.ROOT,
                            "  %-10s %,10d rows %,7d ms%n",
                            table.sqlName(),
                            rows,
                            time.elapsed().toMillis());
        }
    }

    private void show(Connection connection, String sql) throws SQLException {
        out().printf("%n%s;%n%n", sql);
        Stopwatch time = Stopwatch.createStarted();
        QueryResult result = QueryResult.of(connection, sql);
        long firstMillis = time.elapsed().toMillis();
        long bestMillis = firstMillis;
        for (int run = 1; run < RUNS; run++) {
            time.reset().start();
            QueryResult.of(connection, sql);
            bestMillis = Math.min(bestMillis, time.elapsed().toMillis());
        }
        int rows = result.rows().size();
        new QueryResult(result.headings(), result.rows().subList(0, Math.min(rows, SHOWN_ROWS)))
                .aligned()
                .forEach(out()::println);
        out().printf(
                        "(%d of %d rows; %d ms at first, %d ms at best in %d runs)%n",
                        Math.min(rows, SHOWN_ROWS), rows, firstMillis, bestMillis, RUNS);
    }

    private void explain(Connection connection, String sql) throws SQLException {
        out().printf("%nThe last query's plan. Every join is map-side, so no fact row leaves its worker:%n%n");
        QueryResult.of(connection, "EXPLAIN " + sql).lines().forEach(out()::println);
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
