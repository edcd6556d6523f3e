package dev.mart.bench.sharing;

import static com.google.common.base.Preconditions.checkState;

import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.Endpoint;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;

/// The time from a client's cancel until no worker runs a query or holds memory for one.
final class Cancelling {
    private static final double TARGET_MILLIS = 1000;
    private static final double PATIENCE_MILLIS = 30_000;

    /// Long enough for a sort or a GROUP BY to hold much memory.
    private static final Duration RUNNING_TIME = Duration.ofSeconds(2);

    private static final String HELD_BYTES = "SELECT sum(query_memory_bytes) FROM mart.nodes";
    private static final String BUSY_WORKERS =
            "SELECT count(*) FROM mart.nodes WHERE running_queries > 0 OR query_memory_bytes > 0";

    private final Subject mart;
    private final Workload data;
    private final Report report;

    Cancelling(Subject mart, Workload data, Report report) {
        this.mart = mart;
        this.data = data;
        this.report = report;
    }

    void run() throws SQLException, InterruptedException {
        Endpoint analyst = mart.user("analyst");
        double slowest = 0;
        report.table("Cancelled query", "Held (MB)", "Client told (ms)", "Workers free (ms)");
        for (Map.Entry<String, String> query : LongQuery.all(data).entrySet()) {
            try (LongQuery running = LongQuery.start(analyst, query.getValue())) {
                Thread.sleep(RUNNING_TIME);
                checkState(mart.number(BUSY_WORKERS) > 0, "no worker runs %s", query.getValue());
                long held = mart.number(HELD_BYTES);
                long start = System.nanoTime();
                running.cancel();
                double told = Report.millisSince(start);
                while (mart.number(BUSY_WORKERS) > 0 && Report.millisSince(start) < PATIENCE_MILLIS) {
                    Thread.sleep(1);
                }
                double freed = Report.millisSince(start);
                report.row(query.getKey(), Report.megabytes(held), told, freed);
                slowest = Math.max(slowest, freed);
            }
        }
        report.target(slowest < TARGET_MILLIS, "a cancel freed every worker within %.0f ms.", slowest);
    }
}
