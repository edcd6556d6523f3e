package dev.mart.bench.logic;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.local.LocalCluster;
import dev.mart.node.NodeMemory;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `mart-bench/run logic`.
@Command(
        name = "logic",
        description = "Run SQLite's logic tests on three workers. Fails on a wrong answer, or if over 1%% are refused.")
public final class LogicCommand implements Callable<Integer> {
    private static final String PASSWORD = "logic-password";
    private static final int SAMPLED_FILES = 20;

    @Spec
    CommandSpec spec;

    @Parameters(
            paramLabel = "GROUP",
            description =
                    "The beginning of file names, as select3 or index/between. Default: select, index, and aggregates,"
                            + " groupby and select under random.")
    List<String> groups = List.of("select", "random/aggregates", "random/groupby", "random/select", "index");

    @Option(names = "--queries", paramLabel = "N", description = "The most queries from each group. Default: 50000.")
    int queries = 50_000;

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        Path data = Files.createTempDirectory("mart-logic");
        try (LocalCluster cluster =
                LocalCluster.start(LocalCluster.Options.onFreePorts(data, 3, 2, PASSWORD, NodeMemory.ofHeap()))) {
            return runAll(Endpoint.localMart(cluster.naming().sqlPort(), PASSWORD)) ? 0 : 1;
        } finally {
            MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /// The groups run side by side, each in a session of its own.
    private boolean runAll(Endpoint server) throws InterruptedException, ExecutionException {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<Boolean>> runs = IntStream.range(0, groups.size())
                    .mapToObj(i -> threads.submit(() -> run(server, groups.get(i), "logic" + i)))
                    .toList();
            boolean passed = true;
            for (Future<Boolean> run : runs) {
                passed &= run.get();
            }
            return passed;
        }
    }

    /// Takes the first queries of many files, always the same ones, so that a sample has every kind.
    private boolean run(Endpoint server, String group, String schema) throws IOException, SQLException {
        List<String> files = new ArrayList<>(Script.names(group));
        checkArgument(!files.isEmpty(), "no file of the suite begins with \"%s\"", group);
        Collections.shuffle(files, new Random(0));
        int share = Math.ceilDiv(queries, Math.min(SAMPLED_FILES, files.size()));
        Stopwatch elapsed = Stopwatch.createStarted();
        PrintWriter out = spec.commandLine().getOut();
        LogicRun run = new LogicRun(server, schema, out);
        for (int i = 0; i < files.size() && run.queries() < queries; i++) {
            int wanted = queries - run.queries();
            // The files that are left make up for one that was short.
            run.run(files.get(i), Math.min(wanted, Math.max(share, Math.ceilDiv(wanted, files.size() - i))));
        }
        out.printf(
                Locale.ROOT,
                "%s: %,d queries, %,d wrong, %,d refused, in %s%n",
                group,
                run.queries(),
                run.wrong(),
                run.refused(),
                elapsed);
        return run.wrong() == 0 && run.refused() <= run.queries() / 100;
    }
}
