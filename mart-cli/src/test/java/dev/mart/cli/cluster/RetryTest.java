package dev.mart.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.testing.TestCluster;
import dev.mart.common.message.Request;
import dev.mart.common.message.SegmentId;
import dev.mart.common.rpc.Calls;
import dev.mart.node.Worker;
import dev.mart.server.cluster.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/// Troubles that must be dealt with where they arise, and not by running the whole query again.
class RetryTest {
    private static final String TOTAL = "SELECT count(*), sum(id), sum(length(note)) FROM sale";

    @RegisterExtension
    final TestCluster cluster = TestCluster.ofWorkers(3).withReplicas(2);

    @BeforeEach
    void load() {
        cluster.execute("CREATE TABLE sale (id int, note text) FRAGMENT BY (id)");
        cluster.execute("INSERT INTO sale SELECT n, md5(n::text) FROM generate_series(1, 2000) AS n");
    }

    private long attempts() {
        return cluster.nodes().naming().database().worker().status().queriesRun();
    }

    @Test
    void aWorkersLastRowsDoNotOvertakeItsFirst() {
        // With batches this small, each worker's rows take a few deliveries.
        cluster.execute("SET batch_rows = 2");
        long before = attempts();
        for (int run = 0; run < 20; run++) {
            cluster.assertQuery("SELECT id FROM sale").hasSize(2000);
        }
        assertThat(attempts() - before).isEqualTo(20);
    }

    @Test
    void smallSegmentsInADamagedTableFileAreRepaired() throws IOException {
        restartWithDamagedTables();
        long before = attempts();
        cluster.assertQuery(TOTAL).containsExactly("2000|2001000|64000");
        assertThat(attempts() - before).isEqualTo(1);
        assertThat(cluster.nodes().worker(0).status().repairedSegments()).isPositive();
    }

    @Test
    void damageThatNoQueryMeetsIsRepairedBeforeTheOtherCopiesAreLost() throws IOException {
        restartWithDamagedTables();
        Worker damaged = cluster.nodes().worker(0);
        Database database = Star.database(cluster);
        List<SegmentId> owned = database.placement().fragmentsOf(damaged.id()).stream()
                .flatMap(fragment -> SegmentId.of(Star.table(database, "sale").parts(), fragment).stream())
                .toList();
        Star.soon()
                .until(() -> Calls.await(damaged.call(new Request.FetchSegments(owned)))
                                .segments()
                                .size()
                        == owned.size());
        assertThat(damaged.status().repairedSegments()).isPositive();

        cluster.nodes().stopWorker(1);
        cluster.assertQuery(TOTAL).containsExactly("2000|2001000|64000");
    }

    private void restartWithDamagedTables() throws IOException {
        // On opening, RocksDB moves what its log holds into table files.
        cluster.restart();
        cluster.nodes().stopWorker(0);
        try (Stream<Path> files = Files.walk(cluster.nodes().workerFolder(0))) {
            for (Path file :
                    files.filter(name -> name.toString().endsWith(".sst")).toList()) {
                byte[] bytes = Files.readAllBytes(file);
                for (int at = 0; at < bytes.length / 3; at += 1000) {
                    bytes[at] ^= 1;
                }
                Files.write(file, bytes);
            }
        }
        cluster.restart();
    }
}
