package dev.mart.bench.sharing;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import dev.mart.cli.client.QueryResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// What a BI tool does when it connects: it lists every column of every table.
final class ColumnListing {
    private static final int COLUMNS = 20;
    private static final int ROUNDS = 5;
    private static final int TABLES_PER_COMMIT = 100;
    private static final double TARGET_MILLIS = 1000;
    private static final List<String> TYPES =
            List.of("BIGINT NOT NULL", "VARCHAR(40)", "DATE", "DECIMAL(12, 2) DEFAULT 0");

    private interface Listing {
        QueryResult of(Connection connection) throws SQLException;
    }

    private final Subject mart;
    private final int tables;
    private final Report report;

    ColumnListing(Subject mart, int tables, Report report) {
        this.mart = mart;
        this.tables = tables;
        this.report = report;
    }

    void run() throws SQLException {
        Subject.execute(mart.admin(), "DROP SCHEMA IF EXISTS wide CASCADE; CREATE SCHEMA wide");
        String columns = IntStream.range(0, COLUMNS)
                .mapToObj(column -> "column_" + column + " " + TYPES.get(column % TYPES.size()))
                .collect(Collectors.joining(", "));
        List<String> creates = IntStream.range(0, tables)
                .mapToObj(table -> "CREATE TABLE wide.table_%d (%s)".formatted(table, columns))
                .toList();
        for (List<String> script : Lists.partition(creates, TABLES_PER_COMMIT)) {
            Subject.execute(mart.admin(), String.join("; ", script));
        }
        report.table("Listing", "First (ms)", "Median (ms)");
        double slowest;
        try (Connection connection = mart.user("catalog_reader").connect()) {
            slowest = Math.max(
                    measure(
                            "JDBC's getColumns",
                            connection,
                            open -> QueryResult.read(open.getMetaData().getColumns(null, "wide", "%", "%"))),
                    measure(
                            "information_schema.columns",
                            connection,
                            open -> QueryResult.of(
                                    open,
                                    "SELECT * FROM information_schema.columns WHERE table_schema = 'wide' ORDER BY"
                                            + " table_name, ordinal_position")));
        }
        report.target(
                slowest < TARGET_MILLIS,
                "the %,d columns of %,d tables were listed in at most %.0f ms.",
                tables * COLUMNS,
                tables,
                slowest);
        Subject.execute(mart.admin(), "DROP SCHEMA wide CASCADE");
    }

    /// Gives the slowest time.
    private double measure(String label, Connection connection, Listing listing) throws SQLException {
        List<Double> millis = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            int listed = listing.of(connection).rows().size();
            millis.add(Report.millisSince(start));
            checkState(listed == tables * COLUMNS, "%s gave %s columns", label, listed);
        }
        report.row(label, millis.getFirst(), Quantiles.median().compute(millis));
        return Collections.max(millis);
    }
}
