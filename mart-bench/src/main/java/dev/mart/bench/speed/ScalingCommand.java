package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import dev.mart.bench.site.Site;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.AdminClient;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run scaling`. A cluster of one worker and a cluster of two take turns at the same queries, so that both
/// meet the same noise.
@Command(
        name = "scaling",
        description =
                "SSB on two workers with a core each and on one, and its network bytes at two scales. Needs Linux's"
                        + " taskset.")
public final class ScalingCommand implements Callable<Integer> {
    /// The JVMs compile for thousands of queries. One worker leaves them a free core for that, and two do not.
    private static final int SMALL_WARM_UPS = 500;

    private static final int LARGE_WARM_UPS = 60;
    private static final int ROUNDS = 41;

    @Spec
    CommandSpec spec;

    @Option(names = "--scale", paramLabel = "N", description = "The larger scale; the smaller is 1. Default: 10.")
    double scale = 10;

    @Mixin
    Site site = new Site();

    private record Traffic(int rows, long sentBytes) {}

    private final ListMultimap<String, Double> millisOnOne = ArrayListMultimap.create();
    private final ListMultimap<String, Double> millisOnTwo = ArrayListMultimap.create();
    private final RandomGenerator random = new SplittableRandom(0);

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        Workload small = new SsbWorkload(1);
        Workload large = new SsbWorkload(scale);
        try (PinnedCluster single = new PinnedCluster(site);
                PinnedCluster pair = new PinnedCluster(site);
                Connection one = single.start(1);
                Connection two = pair.start(2)) {
            load(small, "small", one, two);
            race(small, SMALL_WARM_UPS, one, two);
            Map<String, Traffic> ofSmall = traffic(two, pair.admin(), small);
            load(large, "large", one, two);
            race(large, LARGE_WARM_UPS, one, two);
            race(large, ROUNDS, one, two);
            report(small, large, ofSmall, traffic(two, pair.admin(), large));
        }
        return 0;
    }

    private void load(Workload workload, String schema, Connection... clusters) throws SQLException, IOException {
        for (Connection connection : clusters) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("CREATE SCHEMA " + schema + "; SET search_path = " + schema);
            }
            site.files(workload).load(connection, workload.schema());
        }
    }

    /// Keeps the times of these rounds alone.
    private void race(Workload workload, int rounds, Connection one, Connection two) throws SQLException {
        millisOnOne.clear();
        millisOnTwo.clear();
        for (int round = 0; round < rounds; round++) {
            Map<String, String> queries = Maps.toMap(workload.queryNames(), name -> workload.query(name, random));
            Map<String, Answer> onOne = answers(one, queries, millisOnOne);
            answers(two, queries, millisOnTwo)
                    .forEach((name, onTwo) -> checkState(
                            onTwo.differenceFrom(requireNonNull(onOne.get(name)), requireNonNull(queries.get(name)))
                                    .isEmpty(),
                            "one worker and two disagree on %s",
                            queries.get(name)));
        }
    }

    private static Map<String, Answer> answers(
            Connection connection, Map<String, String> queries, ListMultimap<String, Double> millis)
            throws SQLException {
        Map<String, Answer> answers = new HashMap<>();
        for (Map.Entry<String, String> query : queries.entrySet()) {
            Answer answer = Answer.of(connection, query.getValue());
            answers.put(query.getKey(), answer);
            millis.put(query.getKey(), answer.millis());
        }
        return answers;
    }

    /// Each call runs the same queries with the same literals.
    private static Map<String, Traffic> traffic(Connection connection, AdminClient admin, Workload workload)
            throws SQLException, IOException {
        RandomGenerator literals = new SplittableRandom(0);
        Map<String, Traffic> traffic = new HashMap<>();
        for (String name : workload.queryNames()) {
            long sentBefore = admin.sentBytes();
            int rows =
                    Answer.of(connection, workload.query(name, literals)).rows().size();
            traffic.put(name, new Traffic(rows, admin.sentBytes() - sentBefore));
        }
        return traffic;
    }

    private void report(Workload small, Workload large, Map<String, Traffic> ofSmall, Map<String, Traffic> ofLarge) {
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                "| Query | One worker (ms) | Two (ms) | Speed-up | Rows, %1$s | Rows, %2$s | Bytes, %1$s | Bytes, %2$s"
                        + " |%n",
                small.name(), large.name());
        out.println("|---" + "|---:".repeat(7) + "|");
        double logSpeedUps = 0;
        for (String name : large.queryNames()) {
            double one = Quantiles.median().compute(millisOnOne.get(name));
            double two = Quantiles.median().compute(millisOnTwo.get(name));
            logSpeedUps += Math.log(one / two);
            out.printf(
                    Locale.ROOT,
                    "| %s | %.1f | %.1f | %.2f | %d | %d | %,d | %,d |%n",
                    name,
                    one,
                    two,
                    one / two,
                    requireNonNull(ofSmall.get(name)).rows(),
                    requireNonNull(ofLarge.get(name)).rows(),
                    requireNonNull(ofSmall.get(name)).sentBytes(),
                    requireNonNull(ofLarge.get(name)).sentBytes());
        }
        out.printf(
                Locale.ROOT,
                "%nGeometric mean of the speed-ups: %.2f%n",
                Math.exp(logSpeedUps / large.queryNames().size()));
    }
}
