package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkState;

import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run restart`. The operating system's cache still has the files.
@Command(name = "restart", description = "Each SSB query as the first after a restart, sent as soon as Mart is ready.")
public final class RestartCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--scale", paramLabel = "N", description = "Scale 1 has six million fact rows. Default: 1.")
    double scale = 1;

    @Option(names = "--queries", paramLabel = "NAME", split = ",", description = "As q1.1,q4.3. Default: all.")
    List<String> chosen = new ArrayList<>();

    @Mixin
    Arena arena = new Arena();

    @Override
    public Integer call() throws IOException, SQLException {
        PrintWriter out = spec.commandLine().getOut();
        Workload workload = new SsbWorkload(scale);
        arena.startMart(workload, out).close();
        arena.skipLoad = true;
        try (Connection duckDb = DuckDb.load(arena.files(workload), arena.folder(workload))) {
            for (String name : chosen.isEmpty() ? workload.queryNames() : chosen) {
                String sql = workload.query(name, RandomGenerator.getDefault());
                Answer expected = Answer.of(duckDb, sql);
                try (Arena.Server mart = arena.startMart(workload, out)) {
                    Answer actual = Answer.of(mart.connection(), sql);
                    Optional<String> difference = actual.differenceFrom(expected, sql);
                    checkState(difference.isEmpty(), "%s: %s", name, difference.orElse(""));
                    out.printf(Locale.ROOT, "%s as the first query: %.0f ms%n", name, actual.millis());
                }
            }
        }
        return 0;
    }
}
