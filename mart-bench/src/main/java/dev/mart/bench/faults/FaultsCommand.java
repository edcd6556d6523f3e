package dev.mart.bench.faults;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.bench.faults.Client.Tally;
import dev.mart.bench.site.Site;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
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

/// `mart-bench/run faults`. The seed fixes the order of the faults, their victims and their lengths, but not how they
/// fall among the clients' statements.
@Command(
        name = "faults",
        description =
                "Break a cluster of eight processes again and again under load, and check that no write is lost and no"
                        + " answer wrong.")
public final class FaultsCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = "--faults",
            paramLabel = "N",
            description = "How many. The kinds take turns, in shuffled order. Default: 204.")
    int faults = 204;

    @Option(
            names = "--kinds",
            paramLabel = "KIND",
            split = ",",
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Fault> kinds = List.of(Fault.values());

    @Option(names = "--seed", paramLabel = "N", description = "Default: a new one.")
    long seed = RandomGenerator.getDefault().nextInt(1_000_000);

    @Option(names = "--keep", description = "Keep the data and logs even if the run passes.")
    boolean keep;

    @Mixin
    Site site = new Site();

    private record Outcome(int faults, Tally reads, Tally writes) {
        Outcome and(Outcome other) {
            return new Outcome(faults + other.faults, reads.and(other.reads), writes.and(other.writes));
        }

        String cells() {
            return String.format(
                    Locale.ROOT,
                    "%d | %.1f | %d | %.1f",
                    reads.failures(),
                    reads.longestWait().toMillis() / 1e3,
                    writes.failures(),
                    writes.longestWait().toMillis() / 1e3);
        }
    }

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        Path folder = Files.createTempDirectory(Files.createDirectories(site.folder()), "faults-");
        out().printf("%d faults with seed %d. If the run fails, data and logs stay in %s%n", faults, seed, folder);
        try (Testbed testbed = new Testbed(site.launcher(), folder)) {
            testbed.start();
            try (Clients clients = new Clients(testbed.dataSource())) {
                try {
                    run(testbed, clients);
                } finally {
                    clients.violations().stream()
                            .distinct()
                            .limit(10)
                            .forEach(violation -> out().println("VIOLATION: " + violation));
                    clients.unexplained().stream()
                            .limit(20)
                            .forEach(failure -> out().println("UNEXPLAINED: " + failure));
                }
                if (!clients.violations().isEmpty()) {
                    return 1;
                }
                out().printf("%n%s: none lost, none half visible, none wrong.%n", clients.summary());
                if (!clients.unexplained().isEmpty()) {
                    return 1;
                }
            }
        }
        if (!keep) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return 0;
    }

    private void run(Testbed testbed, Clients clients) throws IOException, InterruptedException {
        RandomGenerator random = new SplittableRandom(seed);
        Saboteur saboteur = new Saboteur(testbed, clients, new SplittableRandom(random.nextLong()));
        Map<Fault, Outcome> outcomes = new EnumMap<>(Fault.class);
        List<Fault> deck = new ArrayList<>();
        clients.awaitProgress();
        // The first statements pay for a cold start, which is no fault's doing.
        clients.takeReads();
        clients.takeWrites();
        for (int number = 1; number <= faults && clients.violations().isEmpty(); number++) {
            if (deck.isEmpty()) {
                deck.addAll(kinds);
                Collections.shuffle(deck, random);
            }
            Fault fault = deck.removeLast();
            out().printf("%tT %3d %-16s", LocalTime.now(ZoneId.systemDefault()), number, fault);
            String victim = saboteur.inflict(fault);
            Outcome outcome = new Outcome(1, clients.takeReads(), clients.takeWrites());
            out().printf("%-12s %s%n", victim, outcome.cells());
            outcomes.merge(fault, outcome, Outcome::and);
        }
        report(outcomes);
        out().printf("%nFailed statements:%n");
        clients.failures().forEachEntry((failure, times) -> out().printf("%7d  %s%n", times, failure));
        if (outcomes.containsKey(Fault.FLIP_BYTES)) {
            out().printf("%nWorkers repaired %d damaged segments.%n", saboteur.repairs());
        }
    }

    private void report(Map<Fault, Outcome> outcomes) {
        out().printf("%n| Fault | Times | Failed queries | Longest wait for an answer (s) | Failed writes | Longest"
                + " wait for a commit (s) |%n|---|---:|---:|---:|---:|---:|%n");
        outcomes.forEach(
                (fault, outcome) -> out().printf("| %s | %d | %s |%n", fault, outcome.faults(), outcome.cells()));
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
