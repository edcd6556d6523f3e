package dev.mart.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import dev.mart.cli.testing.TestCluster;
import dev.mart.common.catalog.Placement;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Table;
import dev.mart.common.message.SegmentId;
import dev.mart.server.cluster.Database;
import dev.mart.server.cluster.Snapshot;
import dev.mart.server.cluster.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;

/// A small star whose answer is known, and checks on where its segments are.
final class Star {
    static final int SALES = 6000;
    static final String QUERY =
            "SELECT city, count(*), sum(sale.id) FROM sale JOIN shop ON shop.id = sale.shop GROUP BY city ORDER BY"
                    + " city";
    /// Even ids are sold in Oslo and odd ones in Lima.
    static final List<String> ANSWER = List.of("Lima|3000|9000000", "Oslo|3000|9003000");
    /// An interval that no test outlasts.
    static final Duration NEVER = Duration.ofHours(1);

    private Star() {}

    static void load(TestCluster cluster) {
        loadSales(cluster);
        loadShops(cluster);
    }

    static void loadSales(TestCluster cluster) {
        cluster.execute("CREATE TABLE sale (id bigint, shop int) FRAGMENT BY (id)");
        cluster.copyIn("COPY sale FROM STDIN (FORMAT csv)", lines(SALES, id -> id + "," + id % 2));
    }

    static void loadShops(TestCluster cluster) {
        cluster.execute("CREATE DIMENSION TABLE shop (id int PRIMARY KEY, city text)");
        cluster.execute("INSERT INTO shop VALUES (0, 'Oslo'), (1, 'Lima')");
    }

    /// A line for each number from 1 to `count`.
    static String lines(int count, IntFunction<String> line) {
        return IntStream.rangeClosed(1, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    static Database database(TestCluster cluster) {
        return cluster.nodes().naming().database();
    }

    static void restartNaming(TestCluster cluster, Duration catchUpInterval, Duration repairGrace) throws Exception {
        cluster.disconnect();
        cluster.nodes().stopNaming();
        cluster.nodes().startNaming(catchUpInterval, repairGrace);
        cluster.nodes().awaitReady();
    }

    static Table table(Database database, String name) {
        try (Transaction transaction = database.begin();
                Snapshot snapshot = transaction.snapshot()) {
            return snapshot.catalog().table(QualifiedName.inPublic(name)).orElseThrow();
        }
    }

    /// The live nodes that hold all of a table's segments in one fragment.
    static Set<UUID> holders(Database database, String table, int fragment) {
        List<SegmentId> segments = SegmentId.of(table(database, table).parts(), fragment);
        return Maps.filterValues(database.segmentsByNode(), held -> held.containsAll(segments))
                .keySet();
    }

    /// Checks that each fragment of the sales is on its owners, of which there are `copies`, and nowhere else.
    static void assertOnOwnersOnly(Database database, int copies) {
        Placement placement = database.placement();
        for (int fragment = 0; fragment < placement.fragments(); fragment++) {
            assertThat(holders(database, "sale", fragment))
                    .as("fragment %d", fragment)
                    .hasSize(copies)
                    .containsAll(placement.owners(fragment));
        }
    }

    static long storedSegments(Database database) {
        return database.segmentsByNode().values().stream().mapToLong(Set::size).sum();
    }

    static ConditionFactory soon() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(60));
    }
}
