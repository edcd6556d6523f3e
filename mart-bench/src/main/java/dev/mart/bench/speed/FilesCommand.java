package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import dev.mart.bench.site.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run files`: the same rows through `mart load` in each format, checked by their count and sum.
@Command(name = "files", description = "mart load on each format, into a new table and into an existing one.")
public final class FilesCommand implements Callable<Integer> {

    private static final int MAX_SHEET_ROWS = 1_000_000;

    private static final String TOTALS = "SELECT count(*), sum(amount) FROM sale";
    private static final String ROWS = """
        CREATE VIEW sale AS SELECT range AS id, DATE '2024-01-01' + (range % 366)::int AS day, (hash(range) % 1000)::bigint AS shop,
            'SKU-' || hash(range, 1) % 50000 AS sku, ['web', 'shop', 'phone'][range % 3 + 1] AS channel, range % 9 + 1 AS quantity,
            ((hash(range, 2) % 1000000)::bigint * 0.01)::decimal(12, 2) AS amount FROM range(ROWS)\
        """;

    /// What DuckDB is told, to write each format but xlsx.
    private static final Map<String, String> WRITTEN_AS = Map.of(
            "csv",
            "FORMAT csv",
            "csv.gz",
            "FORMAT csv, COMPRESSION gzip",
            "jsonl",
            "FORMAT json",
            "parquet",
            "FORMAT parquet");

    @Spec
    CommandSpec spec;

    @Mixin
    Site site = new Site();

    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "Rows of seven columns. Default: 1,000,000, beyond which xlsx is left out.")
    long rows = MAX_SHEET_ROWS;

    @Option(
            names = "--formats",
            paramLabel = "LIST",
            split = ",",
            description = "Default: csv,csv.gz,jsonl,parquet,xlsx.")
    List<String> formats = List.of("csv", "csv.gz", "jsonl", "parquet", "xlsx");

    @Override
    public Integer call() throws IOException, SQLException {
        checkArgument(
                formats.stream().allMatch(format -> format.equals("xlsx") || WRITTEN_AS.containsKey(format)),
                "unknown format in %s",
                formats);
        PrintWriter out = spec.commandLine().getOut();
        try (EmptyMart server = new EmptyMart(site);
                Connection mart = server.connect();
                Statement statement = mart.createStatement();
                Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement generator = duckDb.createStatement()) {
            generator.execute(ROWS.replace("ROWS", Long.toString(rows)));
            List<String> expected = DuckDb.onlyRow(duckDb, TOTALS);
            out.printf("| Format | MB | New table (s) | Existing table (s) | Peak MB of `mart load`"
                    + " |%n|---|---:|---:|---:|---:|%n");
            for (String format : formats.stream()
                    .filter(name -> rows <= MAX_SHEET_ROWS || !name.equals("xlsx"))
                    .toList()) {
                Path file = write(generator, format, server.folder());
                List<EmptyMart.Load> runs = new ArrayList<>();
                for (String cleanUp : List.of("TRUNCATE sale", "DROP TABLE sale")) {
                    runs.add(server.load("sale", file));
                    checkState(
                            DuckDb.onlyRow(mart, TOTALS).equals(expected),
                            "the %s file was loaded with other totals than %s",
                            format,
                            expected);
                    statement.execute(cleanUp);
                }
                out.printf(
                        Locale.ROOT,
                        "| %s | %.0f | %.1f | %.1f | %.0f |%n",
                        format,
                        Files.size(file) / 1e6,
                        Arena.seconds(runs.getFirst().time()),
                        Arena.seconds(runs.getLast().time()),
                        Math.max(runs.getFirst().peakBytes(), runs.getLast().peakBytes()) / 1e6);
                Files.delete(file);
            }
        }
        return 0;
    }

    private static Path write(Statement generator, String format, Path folder) throws SQLException, IOException {
        Path file = folder.resolve("sale." + format);
        if (WRITTEN_AS.containsKey(format)) {
            generator.execute("COPY sale TO " + DuckDb.quoted(file) + " (" + WRITTEN_AS.get(format) + ")");
            return file;
        }
        try (OutputStream out = Files.newOutputStream(file);
                Workbook book = new Workbook(out, "mart-bench", "1.0");
                ResultSet sales = generator.executeQuery("FROM sale")) {
            Worksheet sheet = book.newWorksheet("sale");
            int columns = sales.getMetaData().getColumnCount();
            for (int column = 0; column < columns; column++) {
                sheet.value(0, column, sales.getMetaData().getColumnLabel(column + 1));
            }
            for (int row = 1; sales.next(); row++) {
                for (int column = 0; column < columns; column++) {
                    switch (sales.getObject(column + 1)) {
                        case Number number -> sheet.value(row, column, number);
                        case Object other -> sheet.value(row, column, other.toString());
                    }
                }
                if (row % Short.MAX_VALUE == 0) {
                    sheet.flush();
                }
            }
        }
        return file;
    }
}
