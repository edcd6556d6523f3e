package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.bench.site.Site;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.local.LocalCluster;
import dev.mart.node.NodeMemory;
import dev.mart.server.cluster.Database;
import dev.mart.server.placement.TableInfo;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run spread`. It counts bytes and times nothing, so its nodes share this process. They still talk over
/// sockets.
@Command(
        name = "spread",
        description = "The traffic that giving a large dimension to many workers costs the naming node.")
public final class SpreadCommand implements Callable<Integer> {
    private static final double MAX_COPIES = 2.5;
    /// Each row has this many random numbers, which no encoding makes smaller, and a small key.
    private static final int NUMBERS = 12;

    @Spec
    CommandSpec spec;

    @Option(names = "--workers", paramLabel = "N", description = "Default: 8.")
    int workers = 8;

    @Option(
            names = "--megabytes",
            paramLabel = "N",
            description = "The dimension's stored size, at least. Default: 200.")
    int megabytes = 200;

    @Mixin
    Site site = new Site();

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        Path data = Files.createTempDirectory(Files.createDirectories(site.folder()), "spread-");
        String password = UUID.randomUUID().toString();
        try (LocalCluster cluster = LocalCluster.start(
                        LocalCluster.Options.onFreePorts(data, workers, 2, password, NodeMemory.ofHeap()));
                Connection connection =
                        Endpoint.localMart(cluster.naming().sqlPort(), password).connect()) {
            Database database = cluster.naming().database();
            load(connection, megabytes * 1_000_000L / (NUMBERS * Long.BYTES));
            TableInfo table = database.tables().getFirst();
            checkState(table.holders().size() == workers + 1, "the dimension is only on %s", table.holders());
            double copies = (double) database.worker().status().sentBytes() / table.bytes();
            long busiest = cluster.workers().stream()
                    .mapToLong(worker -> worker.status().sentBytes())
                    .max()
                    .orElseThrow();
            spec.commandLine()
                    .getOut()
                    .printf(
                            Locale.ROOT,
                            "A dimension of %.0f MB is on all %d workers. The naming node sent %.2f copies of it, and"
                                    + " the busiest worker %.2f.%n",
                            table.bytes() / 1e6,
                            workers,
                            copies,
                            (double) busiest / table.bytes());
            return copies <= MAX_COPIES ? 0 : 1;
        } finally {
            MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private static void load(Connection connection, long rows) throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(IntStream.range(0, NUMBERS)
                    .mapToObj(column -> "n" + column + " BIGINT")
                    .collect(Collectors.joining(", ", "CREATE DIMENSION TABLE wide (id INTEGER, ", ")")));
        }
        RandomGenerator random = new SplittableRandom(0);
        try (Writer csv = new OutputStreamWriter(
                new PGCopyOutputStream(connection.unwrap(PGConnection.class), "COPY wide FROM STDIN (FORMAT csv)"),
                UTF_8)) {
            for (long id = 0; id < rows; id++) {
                csv.write(random.longs(NUMBERS)
                        .mapToObj(Long::toString)
                        .collect(Collectors.joining(",", id + ",", "\n")));
            }
        }
    }
}
