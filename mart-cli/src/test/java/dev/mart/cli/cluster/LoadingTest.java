package dev.mart.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mart.cli.testing.TestCluster;
import dev.mart.common.catalog.Placement;
import dev.mart.common.message.SegmentId;
import dev.mart.node.NodeMemory;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LoadingTest {
    private static final int ROWS = 300_000;
    private static final String INPUT = Star.lines(ROWS, id -> id + ",row " + id);

    @RegisterExtension
    final TestCluster cluster = TestCluster.ofWorkers(2);

    @Test
    void aTableWithNoKeyGetsFullSegmentsOnEachWorkerInTurn() {
        cluster.execute("CREATE TABLE sale (id bigint, note text)");
        cluster.copyIn("COPY sale FROM STDIN (FORMAT csv)", INPUT);

        Map<UUID, Set<SegmentId>> segments = Star.database(cluster).segmentsByNode();
        assertThat(cluster.nodes().workers())
                .extracting(worker -> segments.get(worker.id()).size())
                .containsExactlyInAnyOrder(2, 3);
        assertAllLoaded();
    }

    @Test
    void aLoadLargerThanItsMemoryMakesSmallerSegments() {
        cluster.withMemory(new NodeMemory(48 << 20));
        cluster.execute("CREATE TABLE sale (id bigint, note text) FRAGMENT BY (id) SORT BY (note)");
        cluster.copyIn("COPY sale FROM STDIN (FORMAT csv)", INPUT);

        assertThat(Star.storedSegments(Star.database(cluster))).isGreaterThan(Placement.DEFAULT_FRAGMENTS);
        assertAllLoaded();
    }

    @Test
    void aLoadThatFailsAtItsLastRowLeavesNothing() {
        cluster.withMemory(new NodeMemory(48 << 20));
        cluster.execute("CREATE TABLE sale (id bigint PRIMARY KEY, note text)");

        assertThatThrownBy(() -> cluster.copyIn("COPY sale FROM STDIN (FORMAT csv)", INPUT + "77,again\n"))
                .hasMessageContaining("Key (id)=(77) already exists.");

        cluster.assertQuery("SELECT count(*) FROM sale").containsExactly("0");
        Star.database(cluster).reconcile();
        assertThat(Star.storedSegments(Star.database(cluster))).isZero();
    }

    private void assertAllLoaded() {
        cluster.assertQuery("SELECT count(*), sum(id) FROM sale WHERE note = 'row ' || CAST(id AS text)")
                .containsExactly(ROWS + "|" + (long) ROWS * (ROWS + 1) / 2);
    }
}
