package dev.mart.cli.workload;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.mart.cli.testing.TestCluster;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Runs each operator that holds rows over ten times the memory that a query may use on a worker. After each test
/// the cluster checks that no file or memory is left.
class SpillingTest {
    private static final int WORKERS = 3;
    private static final long MEMORY_LIMIT = 1 << 20;
    private static final int NOTE_BYTES = 200;
    private static final long ROWS = 160_000;

    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(WORKERS).keepingTables();

    /// `twin` pairs the rows off, the first with the last. Notes sort as ids do, and no two are equal.
    @BeforeAll
    static void load() {
        assertThat(ROWS * NOTE_BYTES).isGreaterThan(10 * WORKERS * MEMORY_LIMIT);
        CLUSTER.execute("CREATE TABLE event (id bigint, twin bigint, note text)");
        CLUSTER.execute(
                "INSERT INTO event SELECT n, %d - n, rpad(lpad(n::text, 8, '0'), %d, md5(n::text)) FROM generate_series(1, %d) AS n"
                        .formatted(ROWS + 1, NOTE_BYTES, ROWS));
    }

    @BeforeEach
    void limitMemory() {
        CLUSTER.execute("SET join.broadcast.maxrow = 0; SET query_memory_limit = '%dkB'".formatted(MEMORY_LIMIT >> 10));
    }

    @Test
    void reduceSideJoin() {
        assertSpills(
                "Join reduce-side",
                "SELECT count(*), sum(a.id + b.id), count(*) FILTER (WHERE a.note < b.note) FROM event a JOIN event b"
                        + " ON a.id = b.twin",
                ROWS,
                ROWS * (ROWS + 1),
                ROWS / 2);
        CLUSTER.assertQuery("EXPLAIN ANALYZE SELECT count(*) FROM event a JOIN event b ON a.id = b.twin")
                .anyMatch(line -> line.contains("Join reduce-side"))
                .filteredOn(line -> line.strip().startsWith("Repartition"))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(line).containsPattern(" sent=[1-9]\\d* bytes"));
    }

    /// Each side is half NULL keys and half one hot key, and only the first row of `a` has the hot key of `b`.
    @Test
    void reduceSideJoinOnHotAndNullKeys() {
        assertSpills("Join reduce-side", """
            SELECT count(*), count(*) FILTER (WHERE a.note < b.note)
            FROM (SELECT note, CASE WHEN id = 1 THEN 2 WHEN id % 2 = 1 THEN 1 END AS hot FROM event) AS a
            FULL JOIN (SELECT note, CASE WHEN id % 2 = 1 THEN 2 END AS hot FROM event) AS b USING (hot)\
            """, 2 * ROWS - 1, ROWS / 2 - 1);
    }

    @Test
    void groupBy() {
        assertSpills(
                "Aggregate by",
                "SELECT count(*), sum(total), max(copies) FROM (SELECT sum(id) AS total, count(*) AS copies FROM event"
                        + " GROUP BY note) AS notes",
                ROWS,
                ROWS * (ROWS + 1) / 2,
                1);
    }

    @Test
    void sort() {
        String query = "SELECT twin, note FROM event ORDER BY note DESC";
        assertThat(Lists.transform(CLUSTER.query(query), row -> Long.valueOf(row.substring(0, row.indexOf('|')))))
                .isEqualTo(LongStream.rangeClosed(1, ROWS).boxed().toList());
        assertSpilled("Sort", query);
    }

    @Test
    void windowOverOnePartition() {
        assertSpills("Window", """
            SELECT count(*), count(*) FILTER (WHERE place = id AND running = id * (id + 1) / 2 AND last = '00160000')
            FROM (SELECT id, rank() OVER w AS place, sum(id) OVER w AS running,
                         left(max(note) OVER (w ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING), 8) AS last
                  FROM event WINDOW w AS (ORDER BY note)) AS ranked\
            """, ROWS, ROWS);
    }

    @Test
    void windowOverManyPartitions() {
        assertSpills(
                "Window",
                "SELECT sum(place) FROM (SELECT row_number() OVER (PARTITION BY least(id, twin) ORDER BY note) AS"
                        + " place FROM event) AS ranked",
                ROWS / 2 * 3);
    }

    @Test
    void percentileOfOneGroup() {
        assertSpills(
                "Aggregate",
                "SELECT left(percentile_disc(0.25) WITHIN GROUP (ORDER BY note), 8)::int FROM event",
                ROWS / 4);
    }

    @Test
    void failureWhileSpilling() {
        CLUSTER.assertFails(
                "22012",
                "SELECT max(1 / (place - 100000)) FROM (SELECT rank() OVER (ORDER BY note) AS place FROM event) AS"
                        + " ranked");
    }

    private static void assertSpills(String operator, String query, long... answer) {
        CLUSTER.assertQuery(query).containsExactly(Longs.join("|", answer));
        assertSpilled(operator, query);
    }

    private static void assertSpilled(String operator, String query) {
        CLUSTER.assertQuery("EXPLAIN ANALYZE " + query)
                .anyMatch(line -> line.strip().startsWith(operator) && line.contains("spilled="));
    }
}
