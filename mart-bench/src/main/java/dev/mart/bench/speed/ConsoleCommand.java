package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.io.Resources;
import com.google.common.math.Quantiles;
import dev.mart.bench.workload.SsbWorkload;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.harness.Chromium;
import dev.mart.cli.harness.Programs;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run console`: how long a person waits for the web console, by the clock of the page itself.
@Command(name = "console", description = "How soon the console's pages and a data set's previews appear in Chromium.")
public final class ConsoleCommand implements Callable<Integer> {
    private static final int COLUMNS = 20;
    private static final int TABLES_PER_COMMIT = 50;
    private static final String CLEAN_UP = "DROP SCHEMA IF EXISTS crowd CASCADE; DROP USER IF EXISTS analyst";
    private static final List<String> REGIONS = List.of("ASIA", "EUROPE", "AMERICA", "AFRICA");

    private static final List<String> PAGES = List.of("query", "tables", "datasets/build");

    @Spec
    CommandSpec spec;

    @Option(names = "--scale", paramLabel = "N", description = "The Star Schema Benchmark's scale. Default: 1.")
    double scale = 1;

    @Option(names = "--tables", paramLabel = "N", description = "Empty tables of 20 columns to add. Default: 1000.")
    int tables = 1000;

    @Option(names = "--rounds", paramLabel = "N", description = "Timed runs after the first. Default: 3.")
    int rounds = 3;

    @Mixin
    Arena arena = new Arena();

    /// The milliseconds of each round, by what was waited for.
    private final ListMultimap<String, Double> waits =
            MultimapBuilder.linkedHashKeys().arrayListValues().build();

    /// For a preview, which may first show a sample: those until its rows were exact.
    private final ListMultimap<String, Double> exactWaits = ArrayListMultimap.create();

    @Override
    public Integer call() throws IOException, SQLException {
        checkArgument(rounds >= 1, "at least one round must be timed");
        Path chromium = program("chromium");
        Path chromedriver = program("chromedriver");
        PrintWriter out = spec.commandLine().getOut();
        Workload workload = new SsbWorkload(scale);
        try (Arena.Server mart = arena.startMart(workload, out);
                Statement statement = mart.connection().createStatement();
                Chromium browser = new Chromium(chromium, chromedriver, arena.folder(workload))) {
            UUID password = UUID.randomUUID();
            statement.execute(CLEAN_UP + "; CREATE USER analyst SUPERUSER PASSWORD '" + password + "'");
            String console = "http://127.0.0.1:" + mart.process().httpPort() + "/#/";
            browser.runOnEachPage(Resources.toString(Resources.getResource(getClass(), "stopwatch.js"), UTF_8));
            browser.open(console + "none");
            browser.fill("User", "analyst");
            browser.fill("Password", password.toString());
            browser.click("Sign in");
            browser.script("return stopwatch.usable()");

            openPages(browser, console, "5 tables");
            addTables(statement);
            openPages(browser, console, String.format(Locale.ROOT, "%,d more tables", tables));
            report(out, "Page, from an empty cache");

            for (int round = 0; round <= rounds; round++) {
                browser.script("sessionStorage.clear()");
                load(browser, console + "datasets/build");
                buildDataSet(browser, round);
            }
            report(out, "Preview, from the last click or key");
            statement.execute(CLEAN_UP);
        }
        return 0;
    }

    private static Path program(String name) throws IOException {
        return Programs.onPath(name).orElseThrow(() -> new IOException(name + " is not on the PATH"));
    }

    private void addTables(Statement statement) throws SQLException {
        String columns = IntStream.range(0, COLUMNS)
                .mapToObj(i -> "column_" + i + " bigint")
                .collect(joining(", "));
        statement.execute("CREATE SCHEMA crowd");
        for (List<Integer> some :
                Lists.partition(IntStream.range(0, tables).boxed().toList(), TABLES_PER_COMMIT)) {
            statement.execute(some.stream()
                    .map(table -> "CREATE %s TABLE crowd.table_%d (%s)"
                            .formatted(table % 2 == 0 ? "" : "DIMENSION", table, columns))
                    .collect(joining(";")));
        }
    }

    private void openPages(Chromium browser, String console, String catalog) {
        for (String page : PAGES) {
            for (int round = 0; round <= rounds; round++) {
                load(browser, console + page);
                note(page + ", " + catalog, browser.script("return stopwatch.usable()"));
            }
        }
    }

    /// Leaves the console first, since an address that differs only after its `#` loads nothing.
    private static void load(Chromium browser, String address) {
        browser.open("about:blank");
        browser.clearCache();
        browser.open(address);
    }

    /// Each round filters by other values, so that nothing is gained from remembering an answer.
    private void buildDataSet(Chromium browser, int round) {
        for (String table : List.of("lineorder", "customer", "supplier", "part", "dates")) {
            browser.click("Add table");
            browser.fill("Search tables", table);
            browser.click(table);
            awaitPreview(browser, table.equals("lineorder") ? "Add lineorder" : "Join " + table);
        }
        browser.click("Join supplier", "left");
        awaitPreview(browser, "Make supplier's a left join");

        browser.click("Calculate");
        browser.fill("New column", "profit");
        browser.fill("Formula", "lo_revenue - lo_supplycost - " + round);
        awaitPreview(browser, "Calculate a column");

        browser.click("Group");
        awaitPreview(browser, "Count all rows");
        browser.choose("Group by", "d_year");
        awaitPreview(browser, "Group by year");
        browser.choose("Total", "sum");
        browser.choose("Of", "profit");
        awaitPreview(browser, "Sum the calculated column");
        browser.choose("Group by", "s_nation");
        awaitPreview(browser, "Group by nation too");

        browser.click("Filter");
        browser.click("Move up");
        browser.choose("Column", "c_region");
        browser.fill("Value", REGIONS.get(round % REGIONS.size()));
        awaitPreview(browser, "Filter by region first");

        browser.choose("Total", "distinct");
        awaitPreview(browser, "Count distinct values");
    }

    private void awaitPreview(Chromium browser, String change) {
        List<?> millis = (List<?>) requireNonNull(browser.script("return stopwatch.preview()"));
        note(change, millis.getFirst());
        exactWaits.put(change, ((Number) requireNonNull(millis.getLast())).doubleValue());
    }

    private void note(String wait, @Nullable Object millis) {
        waits.put(wait, ((Number) requireNonNull(millis)).doubleValue());
    }

    private void report(PrintWriter out, String heading) {
        boolean previews = !exactWaits.isEmpty();
        out.printf(
                "%n| %s | First (ms) | Median of the next %d |%s%n",
                heading, rounds, previews ? " Until exact: first | Median |" : "");
        out.println("|---|" + "---:|".repeat(previews ? 4 : 2));
        for (String wait : waits.keySet()) {
            out.println("| " + wait + " |" + cells(waits.get(wait)) + (previews ? cells(exactWaits.get(wait)) : ""));
        }
        waits.clear();
    }

    private static String cells(List<Double> millis) {
        return String.format(
                Locale.ROOT,
                " %,.0f | %,.0f |",
                millis.getFirst(),
                Quantiles.median().compute(millis.subList(1, millis.size())));
    }
}
