package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.mart.bench.site.Site;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.AdminClient;
import dev.mart.cli.client.ClientSettings;
import dev.mart.cli.client.Endpoint;
import dev.mart.cli.harness.NodeProcess;
import dev.mart.cli.harness.Programs;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run scaling`. Two worker processes each hold a copy of every fragment, so when one is killed the other
/// answers the same queries from the same segments.
@Command(
        name = "scaling",
        description =
                "SSB on two workers with a core each and on one, and its network bytes at two scales. Needs Linux's"
                        + " taskset.")
public final class ScalingCommand implements Callable<Integer> {
    private static final int WORKERS = 2;
    /// Enough for the JVMs to finish compiling, which would else take from the workers' cores in the first measure
    /// only.
    private static final int WARM_UPS = 40;

    private static final int ROUNDS = 15;

    @Spec
    CommandSpec spec;

    @Option(
            names = "--scale",
            paramLabel = "N",
            description = "The larger scale; the smaller is a tenth of it. Default: 10.")
    double scale = 10;

    @Mixin
    Site site = new Site();

    private record Run(String sql, Answer answer) {}

    private record Traffic(int rows, long sentBytes) {}

    private final String secret = UUID.randomUUID().toString();
    private final List<NodeProcess> processes = new ArrayList<>();

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        Workload large = new SsbWorkload(scale);
        Workload small = new SsbWorkload(scale / 10);
        Path data = Files.createTempDirectory(Files.createDirectories(site.folder()), "scaling-");
        try {
            ClientSettings naming = startCluster(data);
            AdminClient admin = new AdminClient(naming);
            while (admin.nodes().stream().filter(AdminClient.Node::isSettled).count() < WORKERS) {
                Thread.sleep(100);
            }
            try (Connection connection = naming.connect()) {
                load(connection, small, "small");
                Map<String, Traffic> ofSmall = traffic(connection, admin, small);
                load(connection, large, "large");
                ListMultimap<String, Run> onTwo = measure(connection, large);
                Map<String, Traffic> ofLarge = traffic(connection, admin, large);
                processes.getLast().close();
                report(small, large, ofSmall, ofLarge, onTwo, measure(connection, large));
            }
        } finally {
            processes.forEach(NodeProcess::close);
            MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return 0;
    }

    /// ZooKeeper, the naming node and this client run on any core.
    private ClientSettings startCluster(Path data) throws IOException {
        ClientSettings naming =
                new ClientSettings(Endpoint.localMart(Programs.freePort(), secret), Programs.freePort());
        int zooKeeperPort = Programs.freePort();
        String zooKeeper = "127.0.0.1:" + zooKeeperPort;
        start("", "zookeeper", data.resolve("zookeeper"), "--port", zooKeeperPort);
        start(
                "",
                "naming",
                data.resolve("naming"),
                "--zookeeper",
                zooKeeper,
                "--sql-port",
                naming.sql().port(),
                "--http-port",
                naming.httpPort(),
                "--repair-grace",
                3600);
        for (int core = 0; core < WORKERS; core++) {
            start(
                    "-XX:ActiveProcessorCount=1",
                    "worker",
                    data.resolve("worker-" + core),
                    "--zookeeper",
                    zooKeeper,
                    "--port",
                    0,
                    "--join");
            processes.getLast().process().awaitReady();
            processes.getLast().process().pinTo(core);
        }
        processes.forEach(process -> process.process().awaitReady());
        return naming;
    }

    private void start(String javaOptions, String command, Path data, Object... flags) throws IOException {
        Map<String, String> variables = Map.of(
                "MART_CLUSTER_SECRET",
                secret,
                "MART_ADMIN_PASSWORD",
                secret,
                "MART_MEMORY",
                "",
                "MART_JAVA_OPTS",
                javaOptions);
        processes.add(new NodeProcess(site.launcher(), variables, command, data, flags));
    }

    private void load(Connection connection, Workload workload, String schema) throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA " + schema + "; SET search_path = " + schema);
        }
        site.files(workload).load(connection, workload.schema());
    }

    /// Each call runs the same queries with the same literals.
    private static ListMultimap<String, Run> measure(Connection connection, Workload workload) throws SQLException {
        RandomGenerator random = new SplittableRandom(0);
        ListMultimap<String, Run> runs = ArrayListMultimap.create();
        for (int round = 0; round < WARM_UPS + ROUNDS; round++) {
            for (String name : workload.queryNames()) {
                String sql = workload.query(name, random);

                Answer answer = Answer.of(connection, sql);
                if (round >= WARM_UPS) {
                    runs.put(name, new Run(sql, answer));
                }
            }
        }
        return runs;
    }

    /// Counts each query's second run, as the first may fetch what a worker lacks. A slow run also sends its progress.
    private static Map<String, Traffic> traffic(Connection connection, AdminClient admin, Workload workload)
            throws SQLException, IOException {
        RandomGenerator random = new SplittableRandom(0);
        Map<String, Traffic> traffic = new HashMap<>();
        for (String name : workload.queryNames()) {
            String sql = workload.query(name, random);
            int rows = Answer.of(connection, sql).rows().size();
            long sentBefore = admin.sentBytes();
            Answer.of(connection, sql);
            traffic.put(name, new Traffic(rows, admin.sentBytes() - sentBefore));
        }
        return traffic;
    }

    private void report(
            Workload small,
            Workload large,
            Map<String, Traffic> ofSmall,
            Map<String, Traffic> ofLarge,
            ListMultimap<String, Run> onTwo,
            ListMultimap<String, Run> onOne) {
        PrintWriter out = spec.commandLine().getOut();
        out.printf(
                "| Query | One worker (ms) | Two (ms) | Speed-up | Rows, %1$s | Rows, %2$s | Bytes, %1$s | Bytes, %2$s"
                        + " |%n",
                small.name(), large.name());
        out.println("|---" + "|---:".repeat(7) + "|");
        double logSpeedUps = 0;
        for (String name : large.queryNames()) {
            Streams.forEachPair(
                    onOne.get(name).stream(),
                    onTwo.get(name).stream(),
                    (one, two) -> checkState(
                            one.answer().differenceFrom(two.answer(), one.sql()).isEmpty(),
                            "one worker and two disagree on %s",
                            one.sql()));
            double one = median(onOne.get(name));
            double two = median(onTwo.get(name));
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

    private static double median(List<Run> runs) {
        return Quantiles.median()
                .compute(runs.stream().mapToDouble(run -> run.answer().millis()).toArray());
    }
}
