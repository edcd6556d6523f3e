package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import com.google.common.math.Quantiles;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.Endpoint;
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
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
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

    @Option(names = "--writers", paramLabel = "N", description = "Sessions that commit at once. Default: 4.")
    int writers = 4;

    @Option(names = "--rounds", paramLabel = "N", description = "Timed rounds, after as many to warm up. Default: 25.")
    int rounds = 25;

    @Mixin
    Arena arena = new Arena();

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException, ExecutionException {
        checkArgument(
                rounds >= 1 && commits >= 1 && writers >= 1, "there must be at least one round, commit and writer");
        PrintWriter out = spec.commandLine().getOut();
        SsbWorkload workload = new SsbWorkload(scale);
        try (Arena.Server server = arena.startMart(workload, out);
                Statement statement = server.connection().createStatement()) {
            Connection mart = server.connection();
            statement.execute("DROP SCHEMA IF EXISTS %1$s CASCADE; CREATE SCHEMA %1$s; SET search_path = %1$s"
                    .formatted(TRICKLED));
            statement.execute(workload.factTable());
            Stopwatch time = Stopwatch.createStarted();
            List<Double> millis = trickle(
                    server.endpoint(),
                    arena.files(workload).file("lineorder"),
                    number(mart, "SELECT count(*) FROM public.lineorder"));
            out.printf(
                    Locale.ROOT,
                    "%,d commits by %d writers in %.0f s: median %.1f ms, slowest %.0f ms%n",
                    millis.size(),
                    writers,
                    Arena.seconds(time.elapsed()),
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
    private List<Double> trickle(Endpoint mart, Path file, long rows)
            throws IOException, InterruptedException, ExecutionException {
        List<Double> millis = new ArrayList<>();
        try (BufferedReader lines = Files.newBufferedReader(file);
                ExecutorService threads = Executors.newFixedThreadPool(writers)) {
            Pieces pieces = new Pieces(lines, rows, commits);
            Callable<List<Double>> writer = () -> commitEach(pieces, mart);
            for (Future<List<Double>> times : threads.invokeAll(Collections.nCopies(writers, writer))) {
                millis.addAll(times.get());
            }
        }
        return millis;
    }

    private static List<Double> commitEach(Pieces pieces, Endpoint mart) throws IOException, SQLException {
        List<Double> millis = new ArrayList<>();
        try (Connection connection = mart.connect()) {
            CopyManager copy = connection.unwrap(PGConnection.class).getCopyAPI();
            for (String piece = pieces.next(); piece != null; piece = pieces.next()) {
                long start = System.nanoTime();
                copy.copyIn("COPY " + TRICKLED + ".lineorder FROM STDIN (FORMAT csv)", new StringReader(piece));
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

    /// Cuts a file's lines into pieces of equal size, for any number of threads.
    private static final class Pieces {
        private final BufferedReader lines;
        private final long rows;
        private final int count;
        private int taken;

        Pieces(BufferedReader lines, long rows, int count) {
            this.lines = lines;
            this.rows = rows;
            this.count = count;
        }

        /// Null after the last.
        synchronized @Nullable String next() throws IOException {
            if (taken == count) {
                return null;
            }
            StringBuilder piece = new StringBuilder();
            for (long row = rows * taken / count; row < rows * (taken + 1) / count; row++) {
                piece.append(lines.readLine()).append('\n');
            }
            taken++;
            return piece.toString();
        }
    }
}
