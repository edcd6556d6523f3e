package dev.mart.bench.sharing;

import static com.google.common.base.Preconditions.checkState;

import dev.mart.cli.harness.PostgresServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.LongAccumulator;

/// A whole table read through JDBC from Mart and from PostgreSQL in turn, and what Mart holds meanwhile.
final class LargeResult {
    private static final int FETCH_SIZE = 10_000;
    private static final int ROUNDS = 2;
    private static final int PAUSES = 3;
    private static final double TARGET_MEGABYTES = 64;

    private static final String CREATE = """
        CREATE TABLE receipt AS
        SELECT n::bigint AS id, DATE '2020-01-01' + n %% 1500 AS day,
               (n %% 99991 * 0.01)::numeric(12, 2) AS amount, 'shop ' || n %% 1000 AS shop
        FROM generate_series(1, %d) AS n\
        """;

    /// Called with the number of rows read so far, after each fetch's last.
    private interface Reader {
        void paused(long rows) throws IOException;
    }

    private final Subject mart;
    private final int rows;
    private final Report report;

    LargeResult(Subject mart, int rows, Report report) {
        this.mart = mart;
        this.rows = rows;
        this.report = report;
    }

    void run() throws SQLException, IOException {
        try (PostgresServer server = PostgresServer.start();
                Connection postgres = server.endpoint().connect()) {
            // PostgreSQL is left with no hint bits to set and no log to write while it is timed.
            Subject.execute(postgres, CREATE.formatted(rows).replace("CREATE", "CREATE UNLOGGED"));
            Subject.execute(postgres, "VACUUM (FREEZE) receipt");
            Subject.execute(mart.admin(), "DROP TABLE IF EXISTS receipt; " + CREATE.formatted(rows));
            double ours = Double.MAX_VALUE;
            double theirs = Double.MAX_VALUE;
            report.table("Reading the result", "Mart (ms)", "PostgreSQL (ms)");
            for (int round = 1; round <= ROUNDS; round++) {
                double martMillis = read(mart.admin(), _ -> {});
                double postgresMillis = read(postgres, _ -> {});
                report.row("Round " + round, martMillis, postgresMillis);
                ours = Math.min(ours, martMillis);
                theirs = Math.min(theirs, postgresMillis);
            }
            report.target(ours <= theirs, "%,d rows came %.2f times as fast as from PostgreSQL.", rows, theirs / ours);
        }
        watchMemory();
        Subject.execute(mart.admin(), "DROP TABLE receipt");
    }

    /// The reader stops while the heap is measured, so a server that ran ahead of it would be caught.
    private void watchMemory() throws SQLException, IOException {
        long idle = mart.process().liveHeapBytes();
        LongAccumulator most = new LongAccumulator(Math::max, idle);
        long fetchesApart = Math.max(1, rows / FETCH_SIZE / PAUSES);
        var _ = read(mart.admin(), read -> {
            if ((read / FETCH_SIZE - 1) % fetchesApart == 0) {
                most.accumulate(mart.process().liveHeapBytes());
            }
        });
        double held = Report.megabytes(most.get() - idle);
        report.target(
                held < TARGET_MEGABYTES, "while they streamed, the live heap was at most %.0f MB above idle.", held);
    }

    /// Gives the time that it took.
    private double read(Connection connection, Reader reader) throws SQLException, IOException {
        long start = System.nanoTime();
        long count = 0;
        long sum = 0;
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(FETCH_SIZE);
            ResultSet result = statement.executeQuery("SELECT * FROM receipt");
            while (result.next()) {
                sum += result.getLong(1);
                if (++count % FETCH_SIZE == 0) {
                    reader.paused(count);
                }
            }
        }
        connection.setAutoCommit(true);
        checkState(count == rows && sum == count * (count + 1) / 2, "%s rows came, or not the right ones", count);
        return Report.millisSince(start);
    }
}
