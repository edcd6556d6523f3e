package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import com.google.common.math.Quantiles;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.QueryResult;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run commits`. One server holds both fact tables and they take turns, so neither gains from warming up.
@Command(name = "commits", description = "SSB on a fact table that took many small commits, beside one that took one.")
public final class CommitsCommand implements Callable<Integer> {
    private static final String BULK = "public";
    private static final String TRICKLED = "trickled";
    private static final int ONE_ROW_COMMITS = 500;
    /// Compaction counts as done when it has changed nothing for this long.
    private static final Duration QUIET = Duration.ofSeconds(8);

    @Spec
    CommandSpec spec;

    @Option(names = "--scale", paramLabel = "N", description = "Scale 1 has six million fact rows. Default: 1.")
    double scale = 1;

    @Option(names = "--commits", paramLabel = "N", description = "How many the rows are split into. Default: 10000.")
    int commits = 10_000;

    @Option(names = "--rounds", paramLabel = "N", description = "Timed rounds, after as many to warm up. Default: 9.")
    int rounds = 9;

    @Mixin
    Arena arena = new Arena();

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        checkArgument(rounds >= 1 && commits >= 1, "there must be at least one round and one commit");
        PrintWriter out = spec.commandLine().getOut();
        SsbWorkload workload = new SsbWorkload(scale);
        try (Arena.Server server = arena.startMart(workload, out);
                Statement statement = server.connection().createStatement()) {
            Connection mart = server.connection();
            statement.execute("DROP SCHEMA IF EXISTS %1$s CASCADE; CREATE SCHEMA %1$s; SET search_path = %1$s"
                    .formatted(TRICKLED));
            statement.execute(workload.factTable());
            List<Double> millis = trickle(
                    mart,
                    arena.files(workload).file("lineorder"),
                    number(mart, "SELECT count(*) FROM public.lineorder"));
            out.printf(
                    Locale.ROOT,
                    "%,d commits: median %.1f ms, slowest %.0f ms%n",
                    millis.size(),
                    Quantiles.median().compute(millis),
                    Collections.max(millis));
            out.printf(Locale.ROOT, "Parts after compaction: %d%n", awaitCompaction(mart));
            double bulk = 0;
            double trickled = 0;
            out.printf("%n| Query | One commit (ms) | Many commits (ms) | Ratio |%n|---|---:|---:|---:|%n");
            Table<String, String, List<Double>> times = race(statement, workload);
            for (String query : workload.queryNames()) {
                double one = median(times.get(query, BULK));
                double many = median(times.get(query, TRICKLED));
                printRow(query, one, many);
                bulk += Math.log(one) / workload.queryNames().size();
                trickled += Math.log(many) / workload.queryNames().size();
            }
            printRow("geometric mean", Math.exp(bulk), Math.exp(trickled));
            out.printf(Locale.ROOT, "%nA one-row INSERT, committed: median %.1f ms%n", oneRowMillis(statement));
            statement.execute("DROP SCHEMA " + TRICKLED + " CASCADE");
        }
        return 0;
    }

    /// Returns each commit's time.
    private List<Double> trickle(Connection mart, Path file, long rows) throws IOException, SQLException {
        List<Double> millis = new ArrayList<>();
        try (BufferedReader lines = Files.newBufferedReader(file)) {
            for (int commit = 0; commit < commits; commit++) {
                StringBuilder piece = new StringBuilder();
                for (long row = rows * commit / commits; row < rows * (commit + 1) / commits; row++) {
                    piece.append(lines.readLine()).append('\n');
                }
                long start = System.nanoTime();
                mart.unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn("COPY lineorder FROM STDIN (FORMAT csv)", new StringReader(piece.toString()));
                millis.add((System.nanoTime() - start) / 1e6);
            }
        }
        return millis;
    }

    private static long awaitCompaction(Connection mart) throws SQLException, InterruptedException {
        for (long before = -1; ; Thread.sleep(QUIET)) {
            long parts = number(mart, "SELECT parts FROM mart.tables WHERE table_schema = '" + TRICKLED + "'");
            if (parts == before) {
                return parts;
            }
            before = parts;
        }
    }

    /// The times by query and schema. Fails if the two tables answer differently.
    private Table<String, String, List<Double>> race(Statement statement, Workload workload) throws SQLException {
        Table<String, String, List<Double>> times = HashBasedTable.create();
        RandomGenerator random = new SplittableRandom(1);
        for (int round = 0; round < 2 * rounds; round++) {
            for (String query : workload.queryNames()) {
                String sql = workload.query(query, random);
                List<Answer> answers = new ArrayList<>();
                for (String schema : round % 2 == 0 ? List.of(BULK, TRICKLED) : List.of(TRICKLED, BULK)) {
                    statement.execute("SET search_path = " + schema + ", public");
                    answers.add(Answer.of(statement.getConnection(), sql));
                    times.row(query)
                            .computeIfAbsent(schema, _ -> new ArrayList<>())
                            .add(answers.getLast().millis());
                }
                Optional<String> difference = answers.getFirst().differenceFrom(answers.getLast(), sql);
                checkState(difference.isEmpty(), "%s: %s", query, difference);
            }
        }
        return times;
    }

    private static double oneRowMillis(Statement statement) throws SQLException {
        List<Double> millis = new ArrayList<>();
        for (int row = 0; row < ONE_ROW_COMMITS; row++) {
            long start = System.nanoTime();
            statement.execute("INSERT INTO " + TRICKLED + ".lineorder (lo_orderkey) VALUES (" + row + ")");
            millis.add((System.nanoTime() - start) / 1e6);
        }
        return Quantiles.median().compute(millis);
    }

    private double median(@Nullable List<Double> millis) {
        return Quantiles.median().compute(requireNonNull(millis).subList(rounds, 2 * rounds));
    }

    private void printRow(String name, double one, double many) {
        spec.commandLine()
                .getOut()
                .printf(Locale.ROOT, "| %-14s | %8.1f | %8.1f | %6.2f |%n", name, one, many, many / one);
    }

    private static long number(Connection connection, String sql) throws SQLException {
        return Long.parseLong(QueryResult.of(connection, sql).lines().getFirst());
    }
}
