package dev.mart.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.testing.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A query that names values of the fragment columns reads only their fragments, and misses no row.
class LookUpTest {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.ofWorkers(3);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        smallint       | n                           | %d::bigint
        bigint         | n                           | %d.00
        numeric(10, 2) | n                           | %d
        numeric        | n * 1e25                    | %de25
        float8         | n - 1                       | -(1 - %d::real)
        real           | n / 4.0                     | %d / 4.0::float8
        varchar(9)     | concat('key ', n)          | 'key %d'
        date           | DATE '2024-01-01' + n - 1   | TIMESTAMP '2024-01-%d'
        timestamp      | DATE '2024-01-01' + n - 1   | DATE '2024-01-%d'
        """)
    void findsEachKeyHoweverItIsWritten(String type, String key, String literal) {
        cluster.execute(
                "CREATE TABLE sale (key %s, n int) FRAGMENT BY (key); INSERT INTO sale SELECT %s, n FROM generate_series(1, 12) AS n"
                        .formatted(type, key));
        for (int n = 1; n <= 6; n++) {
            String one = literal.formatted(n);
            cluster.assertQuery("SELECT n FROM sale WHERE key = " + one).containsExactly("" + n);
            cluster.assertQuery("SELECT n FROM sale WHERE key IN (%s, NULL, %s) ORDER BY n"
                            .formatted(one, literal.formatted(n + 6)))
                    .containsExactly("" + n, "" + (n + 6));
        }
    }

    @Test
    void asksOnlyTheWorkersThatItNeeds() {
        cluster.execute("""
            CREATE TABLE sale (shop int, day int, n int) FRAGMENT BY (shop, day);
            INSERT INTO sale SELECT n / 10, n % 10, n FROM generate_series(0, 99) AS n\
            """);

        assertThat(workersAsked("SELECT sum(n) FROM sale WHERE shop = 4 AND 2 = day", 42))
                .isOne();
        assertThat(workersAsked("SELECT sum(n) FROM sale WHERE shop = 4", 445)).isEqualTo(3);
        assertThat(workersAsked("SELECT sum(n) FROM sale WHERE shop = 4 AND day = 2 OR n = 7", 49))
                .isEqualTo(3);
        assertThat(workersAsked(
                        "SELECT sum(b.n) FROM sale AS a, sale AS b WHERE a.shop = 4 AND a.day = 2 AND b.n < a.n", 861))
                .isEqualTo(3);
    }

    @Test
    void rowsCanStillBeRepartitionedAndChanged() {
        cluster.execute("""
            CREATE TABLE sale (id int, n int) FRAGMENT BY (id);
            INSERT INTO sale SELECT n / 50, n % 50 FROM generate_series(0, 999) AS n;
            SET join.broadcast.maxrow = 0\
            """);

        cluster.assertQuery("SELECT count(*) FROM sale AS a JOIN sale AS b USING (n) WHERE a.id IN (1, 2) AND b.id = 3")
                .containsExactly("100");
        assertThat(cluster.execute("UPDATE sale SET id = 100 WHERE id = 3")).isEqualTo(50);
        cluster.assertQuery("SELECT count(DISTINCT n) FROM sale WHERE id IN (3, 100)")
                .containsExactly("50");
    }

    private static long workersAsked(String sql, long answer) {
        long before = queriesRun();
        assertThat(cluster.queryLong(sql)).isEqualTo(answer);
        return queriesRun() - before;
    }

    private static long queriesRun() {
        return cluster.nodes().workers().stream()
                .mapToLong(worker -> worker.status().queriesRun())
                .sum();
    }
}
