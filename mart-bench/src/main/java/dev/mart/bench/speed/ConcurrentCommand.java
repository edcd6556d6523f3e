package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkState;

import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run concurrent`. In each round both engines get the same statements, and they take turns to go first.
@Command(name = "concurrent", description = "SSB from many clients at once, beside DuckDB in memory: queries a second.")
public final class ConcurrentCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--scale", paramLabel = "N", description = "Scale 1 has six million fact rows. Default: 1.")
    double scale = 1;

    @Option(names = "--clients", paramLabel = "N", description = "Default: 16.")
    int clients = 16;

    @Option(names = "--rounds", paramLabel = "N", description = "Timed rounds, after one to warm up. Default: 2.")
    int rounds = 2;

    @Mixin
    Arena arena = new Arena();

    /// Each client's answers, and the seconds until the last had them all.
    private record Round(List<List<Answer>> answers, double seconds) {}

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException, ExecutionException {
        PrintWriter out = spec.commandLine().getOut();
        Workload workload = new SsbWorkload(scale);
        RandomGenerator random = RandomGenerator.getDefault();
        double martSeconds = 0;
        double duckDbSeconds = 0;
        try (Arena.Server mart = arena.startMart(workload, out);
                DuckDBConnection duckDb = DuckDb.load(arena.files(workload), arena.folder(workload))
                        .unwrap(DuckDBConnection.class)) {
            for (int round = 0; round <= rounds; round++) {
                List<List<String>> scripts = Stream.generate(() -> script(workload, random))
                        .limit(clients)
                        .toList();
                Round early = round % 2 == 0 ? null : run(scripts, duckDb::duplicate);
                Round actual = run(scripts, mart.endpoint()::connect);
                Round expected = early != null ? early : run(scripts, duckDb::duplicate);
                compare(scripts, actual, expected);
                martSeconds += round > 0 ? actual.seconds() : 0;
                duckDbSeconds += round > 0 ? expected.seconds() : 0;
            }
        }
        int queries = rounds * clients * workload.queryNames().size();
        out.printf(
                Locale.ROOT,
                "%d clients, %d timed queries, all answers agreed: Mart %.1f a second, DuckDB %.1f, ratio %.2f%n",
                clients,
                queries,
                queries / martSeconds,
                queries / duckDbSeconds,
                duckDbSeconds / martSeconds);
        return 0;
    }

    /// Each query once, in any order.
    private static List<String> script(Workload workload, RandomGenerator random) {
        List<String> names = new ArrayList<>(workload.queryNames());
        Collections.shuffle(names, random);
        return names.stream().map(name -> workload.query(name, random)).toList();
    }

    private static Round run(List<List<String>> scripts, Callable<Connection> connections)
            throws InterruptedException, ExecutionException {
        AtomicLong start = new AtomicLong();
        Phaser connected = new Phaser(scripts.size());
        List<Callable<List<Answer>>> clients = scripts.stream()
                .<Callable<List<Answer>>>map(script -> () -> {
                    try (Connection connection = connections.call()) {
                        connected.arriveAndAwaitAdvance();
                        start.compareAndSet(0, System.nanoTime());
                        List<Answer> answers = new ArrayList<>();
                        for (String sql : script) {
                            answers.add(Answer.of(connection, sql));
                        }
                        return answers;
                    } finally {
                        connected.forceTermination();
                    }
                })
                .toList();
        try (ExecutorService threads = Executors.newFixedThreadPool(scripts.size())) {
            List<List<Answer>> answers = new ArrayList<>();
            for (Future<List<Answer>> client : threads.invokeAll(clients)) {
                answers.add(client.get());
            }
            return new Round(answers, (System.nanoTime() - start.get()) / 1e9);
        }
    }

    private static void compare(List<List<String>> scripts, Round actual, Round expected) {
        for (int client = 0; client < scripts.size(); client++) {
            for (int query = 0; query < scripts.get(client).size(); query++) {
                String sql = scripts.get(client).get(query);
                Optional<String> difference = actual.answers()
                        .get(client)
                        .get(query)
                        .differenceFrom(expected.answers().get(client).get(query), sql);
                checkState(difference.isEmpty(), "%s: %s", sql, difference.orElse(""));
            }
        }
    }
}
