package dev.mart.cli.sqlfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.postgresql.ds.PGSimpleDataSource;

/// Runs the `.test` files that `-Dsql.files` selects, or records them from the PostgreSQL at `-Dsql.record`.
class SqlFilesTest {
    private static final Path FOLDER = Path.of("src/test/resources/sql");

    @RegisterExtension
    static final TestCluster ONE_WORKER = TestCluster.ofWorkers(1);

    @RegisterExtension
    static final TestCluster THREE_WORKERS = TestCluster.ofWorkers(3).withReplicas(2);

    @TestFactory
    List<DynamicTest> files() throws IOException {
        String postgresUrl = System.getProperty("sql.record");
        List<DynamicTest> tests = new ArrayList<>();
        for (Path name : selectedFiles()) {
            SqlFile file = new SqlFile(FOLDER.resolve(name));
            if (postgresUrl == null) {
                tests.add(dynamicTest(name + " on one worker", () -> check(file, ONE_WORKER, "one worker")));
                tests.add(dynamicTest(name + " on three workers", () -> check(file, THREE_WORKERS, "three workers")));
            } else {
                PGSimpleDataSource postgres = new PGSimpleDataSource();
                postgres.setUrl(postgresUrl);
                tests.add(dynamicTest(name + " recorded", () -> file.record(postgres)));
            }
        }
        return tests;
    }

    private static void check(SqlFile file, TestCluster cluster, String where) throws Exception {
        cluster.dropAllTables();
        List<String> mismatches = file.check(cluster.dataSource());
        if (!mismatches.isEmpty()) {
            fail("%d records failed on %s:\n%s".formatted(mismatches.size(), where, String.join("\n", mismatches)));
        }
        cluster.assertNoMemoryHeld();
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
