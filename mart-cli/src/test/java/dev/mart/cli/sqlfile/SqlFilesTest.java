package dev.mart.cli.sqlfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Iterables;
import dev.mart.cli.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.postgresql.ds.PGSimpleDataSource;

/// Runs the `.test` files that `-Dsql.files` selects in the ways that `-Dsql.runs` selects, or records them from the
/// PostgreSQL at `-Dsql.record`.
class SqlFilesTest {
    private static final Path FOLDER = Path.of("src/test/resources/sql");
    private static final int MAX_SHOWN_MISMATCHES = 10;

    @RegisterExtension
    static final TestCluster ONE_WORKER = TestCluster.ofWorkers(1);

    @RegisterExtension
    static final TestCluster THREE_WORKERS = TestCluster.ofWorkers(3).withReplicas(2);

    /// A way to run a file, which must not change its answers.
    private record Run(String name, TestCluster cluster, String settings) {}

    private static final List<Run> RUNS = List.of(
            new Run("one", ONE_WORKER, ""),
            new Run("three", THREE_WORKERS, ""),
            new Run("cramped", THREE_WORKERS, "SET batch_rows = 2; SET query_memory_limit = '1MB'"));

    @TestFactory
    List<DynamicTest> files() throws IOException {
        String postgresUrl = System.getProperty("sql.record");
        String runNames = System.getProperty("sql.runs", "one,three,cramped");
        List<DynamicTest> tests = new ArrayList<>();
        for (Path name : selectedFiles()) {
            SqlFile file = new SqlFile(FOLDER.resolve(name));
            if (postgresUrl != null) {
                PGSimpleDataSource postgres = new PGSimpleDataSource();
                postgres.setUrl(postgresUrl);
                tests.add(dynamicTest(name + " recorded", () -> file.record(postgres)));
            } else {
                RUNS.stream()
                        .filter(run -> runNames.contains(run.name()))
                        .forEach(run -> tests.add(dynamicTest(name + " (" + run.name() + ")", () -> check(file, run))));
            }
        }
        return tests;
    }

    private static void check(SqlFile file, Run run) throws Exception {
        run.cluster().dropEverything();
        List<String> mismatches = file.check(run.cluster().endpoint().dataSource(), run.settings());
        if (!mismatches.isEmpty()) {
            String first = String.join(
                    "\n", Iterables.limit(mismatches, Integer.getInteger("sql.shown", MAX_SHOWN_MISMATCHES)));
            fail("%d records failed in run \"%s\":\n%s".formatted(mismatches.size(), run.name(), first));
        }
        run.cluster().assertNothingLeaked();
    }

    /// The files whose name, or path under the folder, matches the glob.
    private static List<Path> selectedFiles() throws IOException {
        String glob = System.getProperty("sql.files", "**");
        PathMatcher selected = FOLDER.getFileSystem().getPathMatcher("glob:" + glob);
        try (Stream<Path> files = Files.walk(FOLDER)) {
            List<Path> names = files.filter(file -> file.toString().endsWith(".test"))
                    .map(FOLDER::relativize)
                    .filter(name -> selected.matches(name) || selected.matches(name.getFileName()))
                    .sorted()
                    .toList();
            assertThat(names).as("files under %s that match %s", FOLDER, glob).isNotEmpty();
            return names;
        }
    }
}
