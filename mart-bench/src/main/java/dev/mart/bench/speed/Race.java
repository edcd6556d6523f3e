package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import dev.mart.bench.workload.DataFiles;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.harness.PlainSql;
import dev.mart.cli.harness.PostgresServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// Runs a workload's queries on Mart and on DuckDB in turns, and compares every answer. Each round goes through all the
/// queries, so none runs twice in a row, and the engine that goes first changes from round to round.
abstract class Race implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--scale", paramLabel = "N", description = "Scale 1 has six million fact rows. Default: 1.")
    double scale = 1;

    @Option(
            names = "--queries",
            paramLabel = "NAME",
            split = ",",
            description = "The queries to run, as q1,q5. Default: all.")
    List<String> chosen = new ArrayList<>();

    @Option(names = "--warm-ups", paramLabel = "N", description = "Rounds that are checked but not timed.")
    int warmUps;

    @Option(names = "--rounds", paramLabel = "N", description = "Timed rounds.")
    int rounds;

    @Option(names = "--seed", paramLabel = "N", description = "Draws the literals. Default: a new one.")
    long seed = RandomGenerator.getDefault().nextInt(1_000_000);

    @Option(names = "--explain", description = "Print each query's EXPLAIN ANALYZE at the end.")
    boolean explain;

    @Option(names = "--postgres", description = "Also time the same COPYs into a new PostgreSQL server.")
    boolean postgres;

    @Option(names = "--mart-only", description = "Leave DuckDB out, and so check no answer. For profiling.")
    boolean martOnly;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            description = "Mart's heap and DuckDB's memory limit, as 512m. DuckDB then works on its file.")
    @Nullable
    String memory;

    @Mixin
    Arena arena = new Arena();

    private final ListMultimap<String, Double> martMillis = ArrayListMultimap.create();
    private final ListMultimap<String, Double> duckDbMillis = ArrayListMultimap.create();
    private final Map<String, String> failures = new LinkedHashMap<>();

    Race(int warmUps, int rounds) {
        this.warmUps = warmUps;
        this.rounds = rounds;
    }

    abstract Workload workload();

    @Override
    public final Integer call() throws IOException, SQLException {
        Workload workload = workload();
        List<String> queries = chosen.isEmpty() ? workload.queryNames() : chosen;
        checkArgument(workload.queryNames().containsAll(queries), "the queries are %s", workload.queryNames());
        checkArgument(rounds >= 1 && warmUps >= 0, "at least one round must be timed");
        out().printf(
                        "%s on %d cores, seed %d, medians of %d rounds after %d to warm up%n",
                        workload.name(), Runtime.getRuntime().availableProcessors(), seed, rounds, warmUps);
        DataFiles files = arena.files(workload);
        if (postgres) {
            timePostgres(files);
        }
        try (Arena.Server mart =
                        arena.startMart(workload, out(), memory == null ? Map.of() : Map.of("MART_MEMORY", memory));
                Connection duckDb = martOnly ? null : startDuckDb(files)) {
            RandomGenerator random = new SplittableRandom(seed);
            for (int round = 0; round < warmUps + rounds; round++) {
                for (String name : queries) {
                    runOnce(name, workload.query(name, random), mart.connection(), duckDb, round);
                }
            }
            List<String> answered =
                    queries.stream().filter(name -> !failures.containsKey(name)).toList();
            if (explain) {
                for (String name : answered) {
                    out().printf("%n%s%n", name);
                    QueryResult.of(mart.connection(), "EXPLAIN ANALYZE " + workload.query(name, random))
                            .lines()
                            .forEach(out()::println);
                }
            }
            report(answered);
            mart.process()
                    .peakResidentBytes()
                    .ifPresent(
                            bytes -> out().printf(Locale.ROOT, "Mart's peak resident memory: %.2f GB%n", bytes / 1e9));
            if (!failures.isEmpty()) {
                out().printf("%nMart's log:%n%s%n", mart.process().output());
            }
        }
        failures.forEach((name, failure) -> out().printf("%n%s FAILED: %s%n", name, failure));
        return failures.isEmpty() ? 0 : 1;
    }

    private Connection startDuckDb(DataFiles files) throws IOException, SQLException {
        Path folder = arena.folder(files.workload());
        return memory == null ? DuckDb.load(files, folder) : DuckDb.open(files, folder, memory);
    }

    private void timePostgres(DataFiles files) throws IOException, SQLException {
        try (PostgresServer server = PostgresServer.start();
                Connection connection = server.endpoint().connect()) {
            Duration time = files.load(connection, PlainSql.of(files.workload().schema()));
            out().printf(
                            Locale.ROOT,
                            "COPY into PostgreSQL %s: %.1f s%n",
                            connection.getMetaData().getDatabaseProductVersion(),
                            Arena.seconds(time));
        }
    }

    private void runOnce(String name, String sql, Connection mart, @Nullable Connection duckDb, int round)
            throws SQLException {
        if (failures.containsKey(name)) {
            return;
        }
        Answer expected = duckDb != null && round % 2 == 0 ? Answer.of(duckDb, sql) : null;
        Answer actual;
        try {
            actual = Answer.of(mart, sql);
        } catch (SQLException e) {
            failures.put(name, e.getMessage() + "\n" + sql);
            return;
        }
        martMillis.put(name, actual.millis());
        if (duckDb != null) {
            expected = expected != null ? expected : Answer.of(duckDb, sql);
            duckDbMillis.put(name, expected.millis());
            actual.differenceFrom(expected, sql).ifPresent(difference -> failures.put(name, difference + "\n" + sql));
        }
    }

    private void report(List<String> queries) {
        out().printf("%n| Query | Mart, first run (ms) | Mart (ms) | DuckDB (ms) | DuckDB / Mart"
                + " |%n|---|---:|---:|---:|---:|%n");
        for (String name : queries) {
            printRow(
                    name,
                    martMillis.get(name).getFirst(),
                    median(martMillis.get(name)),
                    median(duckDbMillis.get(name)));
        }
        printRow(
                "geometric mean",
                geometricMean(queries, name -> martMillis.get(name).getFirst()),
                geometricMean(queries, name -> median(martMillis.get(name))),
                geometricMean(queries, name -> median(duckDbMillis.get(name))));
        out().println();
        if (!martOnly) {
            out().printf("%d answers agreed with DuckDB's.%n", queries.size() * (warmUps + rounds));
        }
    }

    private void printRow(String name, double first, double mart, double duckDb) {
        out().println(String.format(
                        Locale.ROOT,
                        "| %-14s | %8.0f | %8.1f | %8.1f | %6.2f |",
                        name,
                        first,
                        mart,
                        duckDb,
                        duckDb / mart)
                .replace("NaN", "  -"));
    }

    private double median(List<Double> millis) {
        return millis.isEmpty() ? Double.NaN : Quantiles.median().compute(millis.subList(warmUps, millis.size()));
    }

    private static double geometricMean(List<String> queries, ToDoubleFunction<String> millis) {
        return Math.exp(
                queries.stream().mapToDouble(millis).map(Math::log).average().orElse(Double.NaN));
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
