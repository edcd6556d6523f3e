package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.Quantiles;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.harness.PlainSql;
import dev.mart.cli.harness.PostgresServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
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

/// `mart-bench/run clients`: what the way in and out costs, apart from any query's own work.
@Command(name = "clients", description = "Round trips, small writes and large results through JDBC, beside PostgreSQL.")
public final class ClientsCommand implements Callable<Integer> {
    private static final int ROUND_TRIPS = 5_000;
    private static final int COMMITS = 100;
    private static final int BATCHED_ROWS = 200_000;
    private static final int BATCH_SIZE = 5_000;
    private static final int FETCH_SIZE = 50_000;
    private static final String CREATE = "CREATE TABLE sale (id BIGINT, day DATE, amount DECIMAL(12, 2), note VARCHAR)";
    private static final String INSERT = "INSERT INTO sale VALUES (?, ?, ?, ?)";

    /// Does something many times, and says how many.
    private interface Work {
        long run(Connection connection) throws SQLException, IOException;
    }

    @Spec
    CommandSpec spec;

    @Option(names = "--scale", paramLabel = "N", description = "SSB's scale, for the large results. Default: 0.5.")
    double scale = 0.5;

    @Option(names = "--rounds", paramLabel = "N", description = "Timed rounds, after one to warm up. Default: 3.")
    int rounds = 3;

    @Mixin
    Arena arena = new Arena();

    @Override
    public Integer call() throws IOException, SQLException {
        checkArgument(rounds >= 1, "at least one round must be timed");
        PrintWriter out = spec.commandLine().getOut();
        Workload workload = new SsbWorkload(scale);
        Map<String, Work> tasks = ImmutableMap.of(
                "`SELECT 1`", ClientsCommand::roundTrips,
                "A one-row INSERT, committed", ClientsCommand::commits,
                "A row of a JDBC batch", ClientsCommand::batches,
                "A row of lineorder, fetched", ClientsCommand::fetch,
                "A row of lineorder, by COPY TO",
                        connection -> connection
                                .unwrap(PGConnection.class)
                                .getCopyAPI()
                                .copyOut("COPY lineorder TO STDOUT CSV", OutputStream.nullOutputStream()));
        try (PostgresServer server = PostgresServer.start();
                Connection postgres = server.endpoint().connect();
                Arena.Server mart = arena.startMart(workload, out)) {
            Duration load = arena.files(workload).load(postgres, PlainSql.of(workload.schema()));
            out.printf(Locale.ROOT, "COPY into PostgreSQL: %.1f s%n", Arena.seconds(load));
            execute(postgres, "VACUUM");
            execute(postgres, CREATE);
            execute(mart.connection(), "DROP TABLE IF EXISTS sale; " + CREATE);
            out.printf("%n| Median time for | Mart (microseconds) | PostgreSQL (microseconds) |%n|---|---:|---:|%n");
            for (Map.Entry<String, Work> task : tasks.entrySet()) {
                out.printf(
                        Locale.ROOT,
                        "| %s | %,.2f | %,.2f |%n",
                        task.getKey(),
                        micros(task.getValue(), mart.connection()),
                        micros(task.getValue(), postgres));
            }
            String totals = "SELECT count(*), sum(id), max(day), sum(amount), max(note) FROM sale";
            checkState(
                    QueryResult.of(mart.connection(), totals)
                            .lines()
                            .equals(QueryResult.of(postgres, totals).lines()),
                    "the servers hold different rows");
        }
        return 0;
    }

    private double micros(Work work, Connection connection) throws SQLException, IOException {
        List<Double> micros = new ArrayList<>();
        for (int round = 0; round <= rounds; round++) {
            long start = System.nanoTime();
            long count = work.run(connection);
            micros.add((System.nanoTime() - start) / 1e3 / count);
        }
        return Quantiles.median().compute(micros.subList(1, micros.size()));
    }

    private static long roundTrips(Connection connection) throws SQLException {
        for (int i = 0; i < ROUND_TRIPS; i++) {
            execute(connection, "SELECT 1");
        }
        return ROUND_TRIPS;
    }

    private static long commits(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(INSERT)) {
            for (int row = 0; row < COMMITS; row++) {
                fill(insert, row);
                insert.executeUpdate();
            }
        }
        return COMMITS;
    }

    private static long batches(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try (PreparedStatement insert = connection.prepareStatement(INSERT)) {
            for (int row = 1; row <= BATCHED_ROWS; row++) {
                fill(insert, row);
                insert.addBatch();
                if (row % BATCH_SIZE == 0) {
                    insert.executeBatch();
                }
            }
        }
        connection.setAutoCommit(true);
        return BATCHED_ROWS;
    }

    private static long fetch(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        long count = 0;
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(FETCH_SIZE);
            ResultSet rows = statement.executeQuery("SELECT * FROM lineorder");
            while (rows.next()) {
                count++;
            }
        }
        connection.setAutoCommit(true);
        return count;
    }

    private static void fill(PreparedStatement insert, int row) throws SQLException {
        insert.setLong(1, row);
        insert.setObject(2, LocalDate.ofEpochDay(row % 1000));
        insert.setBigDecimal(3, BigDecimal.valueOf(row, 2));
        insert.setString(4, "note " + row);
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
