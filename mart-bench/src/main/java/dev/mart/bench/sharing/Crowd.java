package dev.mart.bench.sharing;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.Endpoint;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/// Many connections of several users, each running one statement after another with no pause, while the server's
/// memory is watched.
final class Crowd {
    private static final int USERS = 10;
    private static final int PERIODS = 6;

    /// How far the last half's mean may lie above that of the periods before it. The first, in which caches fill and
    /// code is compiled, does not count.
    private static final double FLAT = 1.15;

    private final Subject mart;
    private final Mix mix;
    private final Report report;
    private final ListMultimap<Mix.Kind, Double> millis = Multimaps.synchronizedListMultimap(
            MultimapBuilder.enumKeys(Mix.Kind.class).arrayListValues().build());
    private final Multiset<String> errors = ConcurrentHashMultiset.create();
    private volatile boolean over;

    Crowd(Subject mart, Workload data, Report report) throws SQLException {
        this.mart = mart;
        this.report = report;
        mix = new Mix(mart, data);
    }

    void run(int connections, Duration time) throws SQLException, IOException, InterruptedException {
        List<Endpoint> users = new ArrayList<>();
        for (int user = 0; user < USERS; user++) {
            users.add(mart.user("member_" + user));
        }
        double[] heap = new double[PERIODS];
        double[] resident = new double[PERIODS];
        report.table("After", "Statements", "Live heap (MB)", "Most resident (MB)");
        try (ExecutorService members = Executors.newCachedThreadPool()) {
            try {
                IntStream.range(0, connections)
                        .forEach(seed -> members.execute(() -> attend(users.get(seed % USERS), seed)));
                Stopwatch elapsed = Stopwatch.createStarted();
                for (int period = 0; period < PERIODS; period++) {
                    resident[period] = mostResident(
                            time.multipliedBy(period + 1).dividedBy(PERIODS).minus(elapsed.elapsed()));
                    heap[period] = Report.megabytes(mart.process().liveHeapBytes());
                    report.row(elapsed.elapsed().toSeconds() + " s", millis.size(), heap[period], resident[period]);
                }
            } finally {
                over = true;
            }
        }
        if (mart.number("SELECT count(*) FROM visit")
                != millis.get(Mix.Kind.INSERT).size()) {
            errors.add("the inserted rows are not those that were acknowledged");
        }
        report.table("Statement", "Runs", "Median (ms)", "Slowest (ms)");
        millis.asMap()
                .forEach((kind, times) -> report.row(
                        kind.label, times.size(), Quantiles.median().compute(times), Collections.max(times)));
        report.target(
                errors.isEmpty(),
                "%d connections ran %,d statements in %d s, with %s.",
                connections,
                millis.size(),
                time.toSeconds(),
                errors.isEmpty() ? "no error" : errors);
        report.target(
                growth(heap) <= FLAT && growth(resident) <= FLAT,
                "in the second half, the live heap was %.2f times what it had been, and the resident size %.2f.",
                growth(heap),
                growth(resident));
    }

    private double mostResident(Duration time) throws IOException, InterruptedException {
        long most = 0;
        Stopwatch elapsed = Stopwatch.createStarted();
        do {
            Thread.sleep(250);
            most = Math.max(most, mart.process().residentBytes().orElseThrow());
        } while (elapsed.elapsed().compareTo(time) < 0);
        return Report.megabytes(most);
    }

    private static double growth(double[] samples) {
        return Stats.meanOf(Arrays.copyOfRange(samples, PERIODS / 2, PERIODS))
                / Stats.meanOf(Arrays.copyOfRange(samples, 1, PERIODS / 2));
    }

    /// A connection is used until the mix calls for a new one, or something fails.
    private void attend(Endpoint user, int seed) {
        RandomGenerator random = new SplittableRandom(seed);
        while (!over) {
            long start = System.nanoTime();
            try (Connection connection = user.connect()) {
                Mix.Kind kind = Mix.Kind.RECONNECT;
                do {
                    mix.run(kind, connection, random);
                    millis.put(kind, Report.millisSince(start));
                    start = System.nanoTime();
                    kind = Mix.Kind.draw(random);
                } while (!over && kind != Mix.Kind.RECONNECT);
            } catch (SQLException | RuntimeException e) {
                errors.add(e.toString());
            }
        }
    }
}
