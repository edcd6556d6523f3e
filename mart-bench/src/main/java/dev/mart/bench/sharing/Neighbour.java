package dev.mart.bench.sharing;

import com.google.common.math.Quantiles;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.Endpoint;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/// A query of 50 ms, alone and beside each kind of long one.
final class Neighbour {
    private static final double ALONE_MILLIS = 50;
    private static final double TARGET_MILLIS = 250;
    private static final int RUNS = 25;
    private static final int CALIBRATIONS = 5;

    /// Its time goes with the number of orders that it reads, and it needs every worker.
    private static final String QUERY = """
        SELECT d_year, c_region, sum(lo_revenue % (lo_quantity + 1)), max(md5(lo_shipmode || lo_revenue))
        FROM lineorder JOIN dates ON lo_orderdate = d_datekey JOIN customer ON lo_custkey = c_custkey
        WHERE lo_orderkey <= ? GROUP BY d_year, c_region\
        """;

    private final Subject mart;
    private final Workload data;
    private final Report report;

    Neighbour(Subject mart, Workload data, Report report) {
        this.mart = mart;
        this.data = data;
        this.report = report;
    }

    void run() throws SQLException, InterruptedException {
        Endpoint analyst = mart.user("analyst");
        try (Connection connection = mart.user("dashboard").connect();
                PreparedStatement query = connection.prepareStatement(QUERY)) {
            double orders = 10_000;
            for (int round = 0; round < CALIBRATIONS; round++) {
                query.setLong(1, (long) orders);
                orders *= ALONE_MILLIS / Quantiles.median().compute(time(query));
            }
            query.setLong(1, (long) orders);
            report.table("The short query", "Median (ms)", "Slowest (ms)");
            var _ = measure("Alone", query);
            List<Double> beside = new ArrayList<>();
            for (Map.Entry<String, String> neighbour : LongQuery.all(data).entrySet()) {
                try (LongQuery running = LongQuery.start(analyst, neighbour.getValue())) {
                    beside.addAll(measure("Beside a long " + neighbour.getKey(), query));
                    running.cancel();
                }
            }
            double usual = Quantiles.percentiles().index(95).compute(beside);
            report.target(
                    usual < TARGET_MILLIS,
                    "beside a long query, the short one took %.0f ms at the 95th percentile. %d of %d runs took over"
                            + " %.0f.",
                    usual,
                    beside.stream().filter(millis -> millis > TARGET_MILLIS).count(),
                    beside.size(),
                    TARGET_MILLIS);
        }
    }

    private List<Double> measure(String label, PreparedStatement query) throws SQLException {
        List<Double> millis = time(query);
        report.row(label, Quantiles.median().compute(millis), Collections.max(millis));
        return millis;
    }

    private static List<Double> time(PreparedStatement query) throws SQLException {
        List<Double> millis = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            long start = System.nanoTime();
            query.executeQuery().close();
            millis.add(Report.millisSince(start));
        }
        return millis;
    }
}
