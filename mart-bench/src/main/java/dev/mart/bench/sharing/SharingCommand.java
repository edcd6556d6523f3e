package dev.mart.bench.sharing;

import dev.mart.bench.speed.Arena;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run sharing`. It exits with 1 if a target is missed.
@Command(
        name = "sharing",
        description = "A crowd of connections, a slow neighbour, cancelling, a large result and a large catalog.")
public final class SharingCommand implements Callable<Integer> {
    enum Trial {
        CROWD,
        NEIGHBOUR,
        CANCEL,
        STREAM,
        COLUMNS
    }

    @Spec
    CommandSpec spec;

    @Option(
            names = "--trials",
            paramLabel = "NAME",
            split = ",",
            description = "Some of crowd, neighbour, cancel, stream and columns. Default: all.")
    List<Trial> trials = List.of(Trial.values());

    @Option(names = "--scale", paramLabel = "N", description = "SSB's scale. Default: 1.")
    double scale = 1;

    @Option(names = "--connections", paramLabel = "N", description = "The size of the crowd. Default: 200.")
    int connections = 200;

    @Option(names = "--seconds", paramLabel = "N", description = "How long the crowd stays. Default: 300.")
    int seconds = 300;

    @Option(names = "--rows", paramLabel = "N", description = "The rows of the large result. Default: 20000000.")
    int rows = 20_000_000;

    @Option(names = "--tables", paramLabel = "N", description = "The tables of the large catalog. Default: 1000.")
    int tables = 1000;

    @Mixin
    Arena arena = new Arena();

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        PrintWriter out = spec.commandLine().getOut();
        Report report = new Report(out);
        Workload data = new SsbWorkload(scale);
        try (Arena.Server server = arena.startMart(data, out)) {
            Subject mart = new Subject(server.process(), server.endpoint(), server.connection());
            for (Trial trial : trials) {
                switch (trial) {
                    case CROWD -> new Crowd(mart, data, report).run(connections, Duration.ofSeconds(seconds));
                    case NEIGHBOUR -> new Neighbour(mart, data, report).run();
                    case CANCEL -> new Cancelling(mart, data, report).run();
                    case STREAM -> new LargeResult(mart, rows, report).run();
                    case COLUMNS -> new ColumnListing(mart, tables, report).run();
                }
            }
        }
        return report.missedAny() ? 1 : 0;
    }
}
