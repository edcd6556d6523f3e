package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.cli.client.QueryResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.postgresql.PGConnection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run load-memory`. A JVM fills the heap that it is given before it collects much, so every size gets the
/// same small one: what shows is whether the load fits in it, and what is used outside it.
@Command(name = "load-memory", description = "The server's peak memory for one COPY of 1 GB, and for one of 10 GB.")
public final class LoadMemoryCommand implements Callable<Integer> {
    /// A file of about 60 MB, which one COPY sends as often as its size needs.
    private static final double SCALE = 0.1;
    private static final int BUFFER_BYTES = 1 << 18;
    private static final String TOTALS = "SELECT count(*), sum(lo_revenue) FROM loaded";

    @Spec
    CommandSpec spec;

    @Option(
            names = "--gigabytes",
            paramLabel = "N",
            split = ",",
            description = "The sizes of CSV to load. Default: 1,10.")
    List<Double> sizes = List.of(1.0, 10.0);

    @Option(names = "--memory", paramLabel = "SIZE", description = "The server's MART_MEMORY. Default: 1g.")
    String memory = "1g";

    @Mixin
    Arena arena = new Arena();

    @Override
    public Integer call() throws IOException, SQLException {
        PrintWriter out = spec.commandLine().getOut();
        SsbWorkload workload = new SsbWorkload(SCALE);
        ByteSource file = MoreFiles.asByteSource(arena.files(workload).file("lineorder"));
        out.printf("| CSV (GB) | Rows | Seconds | Peak resident (MB) |%n|---:|---:|---:|---:|%n");
        for (double gigabytes : sizes) {
            int copies = (int) Math.max(1, Math.round(gigabytes * 1e9 / file.size()));
            ByteSource csv = ByteSource.concat(Collections.nCopies(copies, file));
            try (Arena.Server mart = arena.startMart(
                            workload, new PrintWriter(Writer.nullWriter()), Map.of("MART_MEMORY", memory));
                    InputStream input = csv.openStream();
                    Statement statement = mart.connection().createStatement()) {
                Connection connection = mart.connection();
                List<String> expected = QueryResult.of(
                                connection,
                                "SELECT %1$d * count(*), %1$d * sum(lo_revenue) FROM lineorder".formatted(copies))
                        .lines();
                statement.execute(
                        "DROP TABLE IF EXISTS loaded; " + workload.factTable().replace("lineorder", "loaded"));
                Stopwatch time = Stopwatch.createStarted();
                long rows = connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn("COPY loaded FROM STDIN (FORMAT csv)", input, BUFFER_BYTES);
                out.printf(
                        Locale.ROOT,
                        "| %.2f | %,d | %.1f | %,.0f |%n",
                        csv.size() / 1e9,
                        rows,
                        Arena.seconds(time.elapsed()),
                        mart.process().peakResidentBytes().orElseThrow() / 1e6);
                checkState(
                        QueryResult.of(connection, TOTALS).lines().equals(expected),
                        "the table has other totals than %s",
                        expected);
                statement.execute("DROP TABLE loaded");
            }
        }
        return 0;
    }
}
