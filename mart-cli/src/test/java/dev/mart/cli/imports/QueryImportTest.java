package dev.mart.cli.imports;

import static dev.mart.cli.imports.Runs.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.testing.TestCluster;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The statements, the modes and the watermark, with Mart itself as the source.
class QueryImportTest {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.ofWorkers(2);

    @BeforeEach
    void createTables() {
        cluster.execute("CREATE TABLE source (id int, n int, note text); CREATE TABLE sale (id int, n int, note text)");
    }

    @AfterEach
    void dropImports() {
        Runs.dropAll(cluster);
    }

    @Test
    void rowsThatTieOrComeLateAreNeitherMissedNorDoubled() {
        cluster.execute("CREATE IMPORT i INTO sale (table source, watermark n, late 10)");
        cluster.execute("INSERT INTO source VALUES (1, 50, NULL), (2, 100, 'twin'), (2, 100, 'twin'), (3, 95, NULL)");
        assertThat(run(cluster, "i")).isEqualTo(4);
        assertThat(run(cluster, "i")).isZero();
        cluster.execute(
                "INSERT INTO source VALUES (2, 100, 'twin'), (4, 90, 'late'), (5, 89, 'too late'), (6, 101, NULL)");
        assertThat(run(cluster, "i")).isEqualTo(3);
        cluster.assertQuery("SELECT id FROM sale ORDER BY id").containsExactly("1", "2", "2", "2", "3", "4", "6");
        cluster.assertQuery("SELECT watermark FROM mart.imports").containsExactly("101");

        cluster.execute("ALTER IMPORT i RESTART");
        assertThat(run(cluster, "i")).as("the row that came too late").isOne();
        cluster.execute("TRUNCATE sale");
        assertThat(run(cluster, "i")).as("the watermark goes with the rows").isEqualTo(8);
        cluster.assertQuery("SELECT count(*) FROM information_schema.tables WHERE table_schema = 'public'")
                .containsExactly("2");
    }

    @Test
    void anAppendWithAKeyAddsARowOnceThoughItChanges() {
        cluster.execute("CREATE IMPORT i INTO sale (table source, watermark id, key id)");
        cluster.execute("INSERT INTO source VALUES (1, 1, 'new')");
        assertThat(run(cluster, "i")).isOne();
        cluster.execute("UPDATE source SET note = 'paid'; INSERT INTO source VALUES (2, 1, 'new')");
        assertThat(run(cluster, "i")).isOne();
        cluster.assertQuery("SELECT id, note FROM sale ORDER BY id").containsExactly("1|new", "2|new");
    }

    @Test
    void anUpsertKeepsTheLastChangeOfEachKey() {
        cluster.execute("CREATE DIMENSION TABLE shop (id int PRIMARY KEY, n int, note text, kept text DEFAULT 'x')");
        cluster.execute("CREATE IMPORT i INTO shop (table source, mode upsert, watermark n, late 5)");
        cluster.execute("INSERT INTO source VALUES (1, 1, 'a'), (1, 2, 'b'), (2, 2, NULL)");
        assertThat(run(cluster, "i")).isEqualTo(2);
        cluster.execute("UPDATE shop SET kept = 'y'; INSERT INTO source VALUES (1, 3, 'c'), (3, 1, 'late')");
        assertThat(run(cluster, "i")).isEqualTo(2);
        cluster.assertQuery("SELECT * FROM shop ORDER BY id").containsExactly("1|3|c|y", "2|2|NULL|y", "3|1|late|x");

        cluster.execute("INSERT INTO source VALUES (1, 3, 'or this')");
        assertThat(cluster.assertFails("21000", "RUN IMPORT i").getMessage()).contains("Key (id)=(1)");
    }

    @Test
    void aReplacementMayReadItsOwnTableAndIsAllOrNothing() {
        cluster.execute("INSERT INTO sale VALUES (1, 2, 'a'), (2, 1, 'b')");
        cluster.execute(
                "CREATE IMPORT i INTO sale (mode replace) AS SELECT id, n - 1 AS n, (6 / n)::text AS note FROM sale --"
                        + " why");
        assertThat(run(cluster, "i")).isEqualTo(2);
        cluster.assertFails("22012", "RUN IMPORT i");
        cluster.assertQuery("SELECT * FROM sale ORDER BY id").containsExactly("1|1|3", "2|0|6");
        cluster.assertQuery("SELECT state, sqlstate, error FROM mart.import_runs ORDER BY run")
                .containsExactly("succeeded|NULL|NULL", "failed|22012|division by zero");
    }

    @Test
    void aQueryKeepsItsSearchPathAndHasTheImportsTimeZone() {
        cluster.execute("CREATE SCHEMA s; CREATE VIEW s.source AS SELECT timestamptz '2025-01-01 23:00Z' AS at");
        cluster.execute("SET search_path = s, public");
        cluster.execute("CREATE IMPORT i INTO sale (time_zone 'Asia/Tokyo') AS SELECT at::text AS note FROM source");
        assertThat(run(cluster, "i")).isOne();
        cluster.assertQuery("SELECT note FROM sale").containsExactly("2025-01-02 08:00:00+09");
    }

    @Test
    void aRowWithNoWatermarkFailsTheRunRatherThanGoMissing() {
        cluster.execute("CREATE IMPORT i INTO sale (table source, watermark n)");
        cluster.execute("INSERT INTO source VALUES (1, 1, 'a')");
        assertThat(run(cluster, "i")).isOne();
        cluster.execute("INSERT INTO source VALUES (2, NULL, 'b')");
        cluster.assertFails("23502", "RUN IMPORT i");
    }

    @Test
    void aWatermarkIsForgottenWhenItsColumnTurnsFromANumberToATime() {
        cluster.execute("CREATE TABLE origin AS SELECT 20240301 AS day; CREATE TABLE copied (LIKE origin)");
        cluster.execute("CREATE IMPORT i INTO copied (table origin, watermark day)");
        assertThat(run(cluster, "i")).isOne();
        for (String table : List.of("origin", "copied")) {
            cluster.execute("ALTER TABLE " + table + " ALTER day TYPE date USING day::text::date");
        }
        cluster.execute("INSERT INTO origin VALUES ('2024-02-01')");
        assertThat(run(cluster, "i")).isOne();
        cluster.assertQuery("SELECT day FROM copied ORDER BY 1").containsExactly("2024-02-01", "2024-03-01");
    }

    @Test
    void aTableThatIsTruncatedDuringARunLosesNoRow() {
        cluster.execute("CREATE IMPORT i INTO sale (table source, watermark n)");
        cluster.execute("INSERT INTO source VALUES (1, 1, 'a'), (2, 2, 'b')");
        assertThat(run(cluster, "i")).isEqualTo(2);
        Runs.onStep(cluster, step -> {
            if (step.startsWith("CREATE TABLE")) {
                cluster.execute("TRUNCATE sale");
            }
        });
        cluster.execute("RUN IMPORT i NOWAIT");
        Runs.awaitIdle(cluster);
        Runs.onStep(cluster, _ -> {});
        assertThat(Runs.history(cluster, "i")).endsWith("manual|failed");
        assertThat(run(cluster, "i")).isEqualTo(2);
    }

    @Test
    void aScheduleRunsUntilItIsPaused() {
        cluster.execute("INSERT INTO source VALUES (1, 1, 'a')");
        cluster.execute("CREATE IMPORT i INTO sale (table source, key id, schedule '* * * * * *')");
        Runs.until(() -> Collections.frequency(Runs.history(cluster, "i"), "schedule|succeeded") >= 2);
        cluster.execute("ALTER IMPORT i PAUSE");
        cluster.assertQuery("SELECT paused, next_run FROM mart.imports").containsExactly("t|NULL");
        Runs.awaitIdle(cluster);
        cluster.execute("ALTER IMPORT i SET (schedule '0 0 1 1 *')");
        cluster.execute("ALTER IMPORT i RESUME");
        cluster.assertQuery(
                        "SELECT next_run > now(), to_char(next_run AT TIME ZONE 'UTC', 'MM-DD HH24') FROM mart.imports")
                .containsExactly("t|01-01 00");
        cluster.assertQuery("SELECT count(*) FROM sale").containsExactly("1");
    }

    @Test
    void aRunCanBeCancelledAndHoldsOffChanges() {
        cluster.execute(
                "CREATE IMPORT i INTO sale AS SELECT max(n % 7)::int AS id FROM generate_series(1, 1e15::bigint) n");
        cluster.execute("RUN IMPORT i NOWAIT");
        Runs.until(() -> Runs.history(cluster, "i").contains("manual|running"));
        cluster.execute("RUN IMPORT i NOWAIT");
        cluster.execute("RUN IMPORT i NOWAIT");
        cluster.assertFails("55006", "DROP IMPORT i");
        cluster.assertFails("55006", "ALTER IMPORT i SET (mode replace)");
        cluster.execute("CANCEL IMPORT i");
        Runs.awaitIdle(cluster);
        cluster.execute("SET statement_timeout = 100");
        cluster.assertFails("57014", "RUN IMPORT i");
        cluster.execute("RESET statement_timeout");
        Runs.awaitIdle(cluster);
        assertThat(Runs.history(cluster, "i")).hasSize(3).containsOnly("manual|cancelled");
    }

    @Test
    void onlyAnAdministratorHasToDoWithImports() {
        cluster.execute("CREATE IMPORT i INTO sale (table source)");
        cluster.execute("CREATE ROLE clerk; GRANT ALL ON source, sale TO clerk");
        cluster.execute("SET ROLE clerk");
        for (String sql : List.of(
                "CREATE IMPORT j INTO sale (table source)",
                "ALTER IMPORT i PAUSE",
                "RUN IMPORT i",
                "CANCEL IMPORT i",
                "DROP IMPORT i",
                "SELECT * FROM mart.imports",
                "SELECT * FROM mart.import_runs")) {
            cluster.assertFails("42501", sql);
        }
        cluster.execute("RESET ROLE; ALTER ROLE clerk SUPERUSER");
        cluster.execute("SET ROLE clerk");
        cluster.execute("CREATE IMPORT j INTO sale (table source)");
        cluster.execute("RESET ROLE; ALTER ROLE clerk NOSUPERUSER");
        cluster.assertFails("42501", "RUN IMPORT j");
        cluster.execute("DROP TABLE source, sale; DROP ROLE clerk");
        cluster.assertFails("42501", "RUN IMPORT j");
    }

    @Test
    void theHistoryIsBounded() {
        cluster.execute("CREATE IMPORT i INTO sale (table source)");
        cluster.execute("DROP TABLE sale");
        for (int run = 0; run < 52; run++) {
            cluster.assertFails("42P01", "RUN IMPORT i");
        }
        cluster.assertQuery("SELECT min(run), max(run) FROM mart.import_runs").containsExactly("3|52");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        42710 | CREATE IMPORT taken INTO sale (table source)
        42P01 | CREATE IMPORT i INTO nowhere (table source)
        42P01 | CREATE IMPORT i INTO sale AS SELECT * FROM nowhere
        42703 | CREATE IMPORT i INTO sale (table source, key nothing)
        42804 | CREATE IMPORT i INTO sale (table source, watermark note)
        42601 | CREATE IMPORT i INTO sale (table source, watermark)
        42601 | CREATE IMPORT i INTO sale (table source, mode append, mode replace)
        22023 | CREATE IMPORT i INTO sale
        22023 | CREATE IMPORT "a/b" INTO sale (table source)
        22023 | CREATE IMPORT i INTO sale (table source) AS SELECT 1
        22023 | CREATE IMPORT i INTO sale (query 'SELECT 1; DROP TABLE sale')
        22023 | CREATE IMPORT i INTO sale (table source, colour red)
        22023 | CREATE IMPORT i INTO sale (table source, mode upsert)
        22023 | CREATE IMPORT i INTO sale (table source, mode replace, watermark n)
        22023 | CREATE IMPORT i INTO sale (table source, watermark n, late -1)
        22023 | CREATE IMPORT i INTO sale (table source, watermark n, late '5 minutes')
        22023 | CREATE IMPORT i INTO sale (table source, schedule 'nightly')
        22023 | CREATE IMPORT i INTO sale (table source, time_zone 'Mars/Olympus')
        22023 | CREATE IMPORT i INTO sale (files '../*.csv')
        22023 | CREATE IMPORT i INTO sale (files '/*.csv')
        22023 | CREATE IMPORT i INTO sale (files '{a')
        22023 | CREATE IMPORT i INTO sale (files 'a', delimiter 'many')
        22023 | ALTER IMPORT taken RESET (table)
        42704 | RUN IMPORT i
        42704 | DROP IMPORT i
        25001 | BEGIN; RUN IMPORT taken
        25001 | TRUNCATE sale; RUN IMPORT taken
        """)
    void refuses(String state, String sql) {
        cluster.execute("CREATE IMPORT IF NOT EXISTS taken INTO sale (table source)");
        cluster.assertFails(state, sql);
        cluster.disconnect();
        cluster.execute("DROP IMPORT IF EXISTS i");
    }
}
