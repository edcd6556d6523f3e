package dev.mart.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.testing.Requirements;
import dev.mart.cli.testing.TestCluster;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.postgresql.PGConnection;

/// Real files, loaded with no schema given, beside the same files copied into the tables that were written for them.
class FlightsLoadTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    @Test
    void inferredTablesHoldTheSameRowsAsDeclaredOnes() throws Exception {
        Path workload = Requirements.shared("workloads/flights");
        CLUSTER.execute(Files.readString(workload.resolve("schema.sql")) + "; CREATE SCHEMA inferred");
        for (String table : List.of("airlines", "airports", "planes", "weather", "flights")) {
            Path file = workload.resolve("data/" + table + ".csv.gz");
            long rows = new Loads(CLUSTER, workload)
                    .loadInto("inferred." + table, "", file)
                    .rows();
            try (InputStream csv = new GZIPInputStream(Files.newInputStream(file))) {
                assertThat(CLUSTER.connection()
                                .unwrap(PGConnection.class)
                                .getCopyAPI()
                                .copyIn("COPY " + table + " FROM STDIN (FORMAT csv, HEADER)", csv))
                        .isEqualTo(rows);
            }
            String some = table.equals("flights") ? " WHERE flight_id % 16 = 0" : "";
            CLUSTER.assertQuery("SELECT * FROM " + table + some + " EXCEPT ALL SELECT * FROM inferred." + table + some)
                    .isEmpty();
        }
    }
}
