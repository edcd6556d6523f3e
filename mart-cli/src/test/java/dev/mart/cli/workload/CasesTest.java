package dev.mart.cli.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.mart.cli.client.Script;
import dev.mart.cli.testing.Reference;
import dev.mart.cli.testing.Requirements;
import dev.mart.cli.testing.TestCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Small scripts, each about one way in which a distributed engine can give a wrong answer.
class CasesTest {
    @RegisterExtension
    static final Reference POSTGRES = new Reference();

    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(3).withReplicas(2);

    private static File[] files;

    @BeforeAll
    static void findFiles() {
        files = Requirements.shared("cases").toFile().listFiles();
    }

    @TestFactory
    Stream<DynamicTest> cases() {
        assertThat(files).isNotEmpty();
        return Stream.of(files).sorted().map(file -> dynamicTest(file.getName(), () -> check(file.toPath())));
    }

    private static void check(Path file) throws IOException, SQLException {
        for (Script.Command command : new Script(file.toString(), Files.readString(file)).commands()) {
            if (command.sql().matches("(?s)(--[^\n]*\n)*(SELECT|WITH)\\b.*")) {
                POSTGRES.assertSameAnswer(CLUSTER.connection(), command.sql());
            } else {
                POSTGRES.execute(command.sql());
                CLUSTER.execute(command.sql());
            }
        }
    }
}
