package dev.mart.cli.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.testing.TestCluster;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Statements as large as tools write them run, and those past the stated limits are refused.
final class StatementSizeTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    @BeforeEach
    void createTable() {
        CLUSTER.execute("CREATE TABLE sale AS SELECT n AS id, n % 7 AS shop FROM generate_series(1, 1000) AS n");
    }

    @Test
    void insertsSixteenThousandParameters() throws SQLException {
        try (Connection connection = CLUSTER.connect();
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO sale VALUES " + repeat(8000, ", ", _ -> "(?, ?)"))) {
            for (int parameter = 1; parameter <= 16_000; parameter++) {
                insert.setInt(parameter, -parameter);
            }
            assertThat(insert.executeUpdate()).isEqualTo(8000);
        }
        CLUSTER.assertQuery("SELECT min(id), min(shop) FROM sale").containsExactly("-15999|-16000");
    }

    @Test
    void runsLongLists() {
        assertThat(count("id IN (" + repeat(10_000, ", ", i -> "" + 2 * i) + ")"))
                .isEqualTo(500);
        assertThat(count(repeat(2000, " OR ", i -> "id = " + 4 * i))).isEqualTo(250);
        assertThat(count("(id, shop) IN (" + repeat(1000, ", ", i -> "(" + i + ", 0)") + ")"))
                .isEqualTo(142);
        assertThat(count("CASE id " + repeat(2000, " ", i -> "WHEN " + i + " THEN " + i % 2) + " END = 1"))
                .isEqualTo(500);
        assertThat(count("id IN (VALUES " + repeat(5000, ", ", i -> "(" + 5 * i + ")") + ")"))
                .isEqualTo(200);
        assertThat(count("id IN (" + repeat(500, " UNION ALL ", i -> "SELECT " + i) + ")"))
                .isEqualTo(499);
    }

    @Test
    void runsDeepNesting() {
        assertThat(count("(".repeat(390) + "id = 1" + ")".repeat(390))).isOne();
        assertThat(count("id" + " + shop".repeat(390) + " = 7")).isOne();
        assertThat(count("abs(".repeat(390) + "id" + ")".repeat(390) + " = 7")).isOne();
        assertThat(count("id IN (" + "SELECT id + 1 AS id FROM (".repeat(120) + "TABLE sale" + ") t".repeat(120) + ")"))
                .isEqualTo(880);
    }

    @Test
    void refusesDeeperNesting() {
        int depth = 20_000;
        for (String sql : List.of(
                "SELECT " + "(".repeat(depth),
                "SELECT 1" + " + 1".repeat(depth),
                "SELECT " + "NOT ".repeat(depth) + "true",
                "SELECT 1" + "::int".repeat(depth),
                "SELECT 1" + "+".repeat(depth) + "1",
                "SELECT 1 FROM " + "(".repeat(depth),
                "SELECT 1 FROM sale" + ", sale".repeat(depth),
                "WITH t0 AS (SELECT 1), " + repeat(2000, ", ", i -> "t%d AS (TABLE t%d)".formatted(i + 1, i))
                        + " TABLE t2000")) {
            assertRefused(sql, "54001", "nested more than 400 levels deep");
        }
    }

    @Test
    void refusesTooManyTermsEvenInShortText() {
        for (String sql : List.of(
                "SELECT 1" + " UNION SELECT 1".repeat(10_000),
                "SELECT " + "nullif(".repeat(60) + "1" + ", 2)".repeat(60),
                "SELECT " + "(".repeat(60) + "true" + " BETWEEN false AND true)".repeat(60),
                "WITH t0 AS (SELECT 1), "
                        + repeat(60, ", ", i -> "t%d AS (TABLE t%d UNION TABLE t%2$d)".formatted(i + 1, i))
                        + " TABLE t60")) {
            assertRefused(sql, "54001", "more than 1000000 terms");
        }
    }

    @Test
    void refusesTooMuchText() {
        assertRefused("SELECT '" + "x".repeat(16 << 20) + "'", "54000", "longer than 16777216 characters");
        assertRefused("SELECT 1" + ", 1".repeat(1664), "54011", "at most 1664 entries");
    }

    private static long count(String condition) {
        return CLUSTER.queryLong("SELECT count(*) FROM sale WHERE " + condition);
    }

    private static void assertRefused(String sql, String state, String message) {
        assertThat(CLUSTER.assertFails(state, sql).getMessage()).contains(message);
    }

    private static String repeat(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
    }
}
