package dev.mart.cli.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.client.QueryResult;
import dev.mart.cli.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// What is particular to Mart's settings. What they share with PostgreSQL's is in [ProtocolConformanceTest].
class SettingsTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    @Test
    void alterSystemReachesSessionsWithNoValueOfTheirOwnAndSurvivesARestart() throws SQLException {
        try (Connection other = CLUSTER.connect()) {
            CLUSTER.execute("SET join.grid.maxrow = 5");
            CLUSTER.execute("ALTER SYSTEM SET join.grid.maxrow = 1e3");
            CLUSTER.assertQuery("SHOW join.grid.maxrow").containsExactly("5");
            assertThat(QueryResult.of(other, "SHOW join.grid.maxrow").lines()).containsExactly("1000");
        }
        CLUSTER.restart();
        CLUSTER.assertQuery("SHOW join.grid.maxrow").containsExactly("1000");
        CLUSTER.execute("ALTER SYSTEM RESET ALL");
        CLUSTER.assertQuery("SHOW join.grid.maxrow").containsExactly("1000000000");
    }

    @Test
    void alterSystemChecksWhatItIsGiven() {
        CLUSTER.assertFails("22023", "ALTER SYSTEM SET join.grid.maxrow = -1");
        CLUSTER.assertFails("42704", "ALTER SYSTEM SET join.grid.maxrows = 1");
        CLUSTER.assertFails("55P02", "ALTER SYSTEM SET transaction_read_only = on");
        CLUSTER.assertFails("25001", "BEGIN; ALTER SYSTEM SET batch_rows = 2");
        CLUSTER.execute("ROLLBACK");
    }

    @Test
    void valuesThatCannotBeHonouredAreRefused() {
        for (String assignment : List.of(
                "DateStyle = German",
                "DateStyle = ISO, DMY",
                "IntervalStyle = iso_8601",
                "client_encoding = 'LATIN1'",
                "standard_conforming_strings = off",
                "lock_timeout = '1s'",
                "default_transaction_isolation = 'serializable'")) {
            CLUSTER.assertFails("0A000", "SET " + assignment);
        }
        CLUSTER.assertFails("22023", "SET extra_float_digits = 0");
    }

    @Test
    void memoryIsShownInItsLargestUnit() {
        CLUSTER.execute("SET query_memory_limit = 65536");
        CLUSTER.assertQuery("SHOW query_memory_limit").containsExactly("64MB");
        CLUSTER.execute("SET query_memory_limit = '1.5GB'");
        CLUSTER.assertQuery("SHOW query_memory_limit").containsExactly("1536MB");
    }

    @Test
    void theManualListsEverySetting() throws IOException {
        String manual = Files.readString(Path.of("../docs/settings.md"));
        List<String> names = CLUSTER.query("SHOW ALL").stream()
                .map(row -> "`" + row.substring(0, row.indexOf('|')) + "`")
                .toList();
        assertThat(manual).contains(names);
    }
}
