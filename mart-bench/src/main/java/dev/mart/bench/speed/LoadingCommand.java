package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.bench.site.Site;
import dev.mart.bench.workload.DataFiles;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.harness.PlainSql;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run loading`. Each load starts with a new database and, for Mart, a new process that has compiled
/// nothing yet. It ends when the rows are committed.
@Command(
        name = "loading",
        description = "SSB's tables from CSV by COPY and from Parquet by mart load, beside DuckDB loading into a file.")
public final class LoadingCommand implements Callable<Integer> {
    enum Format {
        CSV,
        PARQUET
    }

    /// `loaderBytes` is the peak memory of `mart load`, or 0.
    private record Outcome(Duration time, long diskBytes, long loaderBytes, List<String> checksums) {}

    @Spec
    CommandSpec spec;

    @Mixin
    Site site = new Site();

    @Option(names = "--scale", paramLabel = "N", description = "Default: 10, which is 60 million rows.")
    double scale = 10;

    @Option(names = "--formats", paramLabel = "LIST", split = ",", description = "Default: csv,parquet.")
    List<Format> formats = List.of(Format.values());

    @Override
    public Integer call() throws IOException, SQLException {
        PrintWriter out = spec.commandLine().getOut();
        DataFiles data = site.files(new SsbWorkload(scale));
        out.printf("| From | Files (MB) | Mart (s) | DuckDB (s) | Ratio | Mart's disk (MB) | DuckDB's file (MB)"
                + " |%n|---|---:|---:|---:|---:|---:|---:|%n");
        for (Format format : formats) {
            Map<String, Path> files = new LinkedHashMap<>();
            long bytes = 0;
            for (String table : data.workload().tables()) {
                Path file = format == Format.CSV ? data.file(table) : parquet(data, table);
                files.put(table, file);
                // Both engines then find it in the system's cache.
                bytes += MoreFiles.asByteSource(file).copyTo(OutputStream.nullOutputStream());
            }
            Outcome duckDb = loadDuckDb(data.workload(), format, files);
            Outcome mart = loadMart(data, format, files);
            checkState(
                    mart.checksums().equals(duckDb.checksums()),
                    "the rows differ: Mart has %s, and DuckDB %s",
                    mart.checksums(),
                    duckDb.checksums());
            out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %.1f | %.1f | %.2fx | %,.0f | %,.0f |%n",
                    format == Format.CSV
                            ? "CSV by COPY"
                            : "Parquet by `mart load` (peak %d MB)".formatted(mart.loaderBytes() / 1_000_000),
                    bytes / 1e6,
                    Arena.seconds(mart.time()),
                    Arena.seconds(duckDb.time()),
                    Arena.seconds(duckDb.time()) / Arena.seconds(mart.time()),
                    mart.diskBytes() / 1e6,
                    duckDb.diskBytes() / 1e6);
        }
        out.println("The checksums of every column agree.");
        return 0;
    }

    private Outcome loadMart(DataFiles data, Format format, Map<String, Path> files) throws IOException, SQLException {
        try (EmptyMart mart = new EmptyMart(site)) {
            Duration time = Duration.ZERO;
            long loaderBytes = 0;
            List<String> checksums;
            try (Connection connection = mart.connect();
                    Statement statement = connection.createStatement()) {
                if (format == Format.CSV) {
                    time = data.load(connection, data.workload().schema());
                } else {
                    statement.execute(data.workload().schema());
                    for (Map.Entry<String, Path> file : files.entrySet()) {
                        EmptyMart.Load load = mart.load(file.getKey(), file.getValue());
                        time = time.plus(load.time());
                        loaderBytes = Math.max(loaderBytes, load.peakBytes());
                    }
                }
                checksums = checksums(connection, files.keySet());
            }
            return new Outcome(time, mart.stopAndWeigh(), loaderBytes, checksums);
        }
    }

    private Outcome loadDuckDb(Workload workload, Format format, Map<String, Path> files)
            throws IOException, SQLException {
        Path folder = Files.createTempDirectory(site.folder(), "duckdb");
        Path database = folder.resolve("loaded.duckdb");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + database);
                Statement statement = connection.createStatement()) {
            statement.execute(PlainSql.of(workload.schema()));
            Stopwatch time = Stopwatch.createStarted();
            for (Map.Entry<String, Path> file : files.entrySet()) {
                statement.execute(
                        format == Format.CSV
                                ? DuckDb.copyFromCsv(workload, file.getKey(), file.getValue())
                                : "COPY %s FROM %s (FORMAT parquet)"
                                        .formatted(file.getKey(), DuckDb.quoted(file.getValue())));
            }
            time.stop();
            statement.execute("CHECKPOINT");
            return new Outcome(time.elapsed(), Files.size(database), 0, checksums(connection, files.keySet()));
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /// A table as DuckDB writes it to Parquet by default. The file is kept for later runs.
    private static Path parquet(DataFiles data, String table) throws IOException, SQLException {
        Path file = data.folder().resolveSibling(table + ".parquet");
        if (!Files.exists(file)) {
            Path draft = file.resolveSibling(table + ".draft");
            try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                    Statement statement = connection.createStatement()) {
                statement.execute("ATTACH " + DuckDb.quoted(DuckDb.database(data, requireNonNull(file.getParent())))
                        + " AS stored (READ_ONLY)");
                statement.execute("COPY stored.%s TO %s (FORMAT parquet)".formatted(table, DuckDb.quoted(draft)));
            }
            Files.move(draft, file);
        }
        return file;
    }

    /// Each value is weighted by its row's first column, so a value in another row changes a sum too.
    private static List<String> checksums(Connection connection, Set<String> tables) throws SQLException {
        List<String> checksums = new ArrayList<>();
        for (String table : tables) {
            List<String> sums = new ArrayList<>(List.of("count(*)"));
            try (Statement statement = connection.createStatement();
                    ResultSet none = statement.executeQuery("SELECT * FROM " + table + " LIMIT 0")) {
                ResultSetMetaData columns = none.getMetaData();
                for (int column = 1; column <= columns.getColumnCount(); column++) {
                    String value = columns.getColumnType(column) == Types.VARCHAR
                            ? "(65536 * length(%1$s) + 256 * ascii(%1$s) + ascii(right(%1$s, 1)))"
                            : "%s";
                    sums.add("sum((%s::bigint %% 997 + 1) * %s)"
                            .formatted(columns.getColumnName(1), value.formatted(columns.getColumnName(column))));
                }
            }
            checksums.addAll(DuckDb.onlyRow(connection, "SELECT " + String.join(", ", sums) + " FROM " + table));
        }
        return checksums;
    }
}
