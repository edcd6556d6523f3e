package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import dev.mart.bench.workload.DataFiles;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.harness.MariaDbServer;
import dev.mart.cli.harness.PlainSql;
import dev.mart.cli.harness.PostgresServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run imports`. Each import runs twice: the second run finds nothing new, and so shows what a run costs
/// by itself.
@Command(name = "imports", description = "SSB's fact table by an import from a folder, Mart, PostgreSQL and MariaDB.")
public final class ImportsCommand implements Callable<Integer> {
    private static final String TOTALS =
            "SELECT count(*), sum(lo_orderkey), sum(lo_revenue), sum(length(lo_shipmode)) FROM ";

    @Spec
    CommandSpec spec;

    @Option(names = "--scale", paramLabel = "N", description = "Scale 1 has six million rows. Default: 1.")
    double scale = 1;

    @Mixin
    Arena arena = new Arena();

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException, URISyntaxException {
        PrintWriter out = spec.commandLine().getOut();
        SsbWorkload workload = new SsbWorkload(scale);
        DataFiles files = arena.files(workload);
        Path file = files.file("lineorder");
        Path drivers = Files.createDirectories(arena.folder(workload).resolve("drivers"));
        try (PostgresServer postgres = PostgresServer.start();
                MariaDbServer mariaDb = MariaDbServer.start();
                Arena.Server mart = arena.startMart(
                        workload,
                        out,
                        Map.of(
                                "MART_IMPORT_FOLDER",
                                files.folder().toString(),
                                "MART_DRIVER_FOLDER",
                                drivers.toString()))) {
            Files.copy(mariaDb.driverJar(), drivers.resolve("mariadb.jar"), StandardCopyOption.REPLACE_EXISTING);
            Map<String, String> sources = ImmutableMap.of(
                    "A folder",
                    "files '" + file.getFileName() + "', header_line 0",
                    "A table in Mart",
                    "table lineorder, watermark lo_orderkey",
                    "PostgreSQL",
                    fill(postgres.endpoint(), files),
                    "MariaDB",
                    fill(mariaDb, workload.factTable(), file));
            out.printf(
                    "%n| Source | Rows | First run (s) | Rows a second | Next run (ms) |%n|---|---:|---:|---:|---:|%n");
            for (Map.Entry<String, String> source : sources.entrySet()) {
                time(mart.connection(), workload, source.getKey(), source.getValue());
            }
            mart.process()
                    .peakResidentBytes()
                    .ifPresent(
                            bytes -> out.printf(Locale.ROOT, "%nMart's peak resident memory: %.2f GB%n", bytes / 1e9));
        }
        return 0;
    }

    private void time(Connection mart, SsbWorkload workload, String source, String options) throws SQLException {
        try (Statement statement = mart.createStatement()) {
            statement.execute("DROP IMPORT IF EXISTS timed; DROP TABLE IF EXISTS imported; "
                    + workload.factTable().replace("lineorder", "imported"));
            statement.execute("CREATE IMPORT timed INTO imported (" + options + ")");
            Stopwatch time = Stopwatch.createStarted();
            long rows = statement.executeLargeUpdate("RUN IMPORT timed");
            double seconds = Arena.seconds(time.elapsed());
            time.reset().start();
            statement.execute("RUN IMPORT timed");
            spec.commandLine()
                    .getOut()
                    .printf(
                            Locale.ROOT,
                            "| %s | %,d | %.2f | %,.0f | %d |%n",
                            source,
                            rows,
                            seconds,
                            rows / seconds,
                            time.elapsed().toMillis());
            checkState(
                    QueryResult.of(mart, TOTALS + "imported")
                            .lines()
                            .equals(QueryResult.of(mart, TOTALS + "lineorder").lines()),
                    "the import gave other rows than COPY");
            statement.execute("DROP IMPORT timed; DROP TABLE imported");
        }
    }

    /// Returns the options of an import that reads the rows back.
    private static String fill(Endpoint postgres, DataFiles files) throws SQLException, IOException {
        try (Connection connection = postgres.connect();
                Statement statement = connection.createStatement()) {
            var _ = files.load(connection, PlainSql.of(files.workload().schema()));
            statement.execute("CREATE INDEX ON lineorder (lo_orderkey)");
            statement.execute("VACUUM ANALYZE");
        }
        return jdbc(postgres.jdbcUrl(), postgres.user(), postgres.password());
    }

    private static String fill(MariaDbServer server, String table, Path file) throws SQLException {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(PlainSql.of(table).replace("VARCHAR", "VARCHAR(20)"));
            statement.execute("CREATE INDEX by_order ON lineorder (lo_orderkey)");
            statement.execute(
                    "LOAD DATA LOCAL INFILE " + DuckDb.quoted(file) + " INTO TABLE lineorder FIELDS TERMINATED BY ','");
        }
        return jdbc(server.url(), MariaDbServer.USER, server.password());
    }

    private static String jdbc(String url, String user, String password) {
        return "url '%s', user '%s', password '%s', table lineorder, watermark lo_orderkey"
                .formatted(url, user, password);
    }
}
