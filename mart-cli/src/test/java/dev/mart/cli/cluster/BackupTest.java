package dev.mart.cli.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.testing.TestCluster;
import dev.mart.server.cluster.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    @RegisterExtension
    final TestCluster original = TestCluster.ofWorkers(3).withReplicas(2);

    @RegisterExtension
    final TestCluster replacement = TestCluster.ofWorkers(2);

    @TempDir
    Path folder;

    @Test
    void aBackupIsIncrementalAndRestoresOntoAClusterOfAnotherSize() throws Exception {
        Star.loadSales(original);
        original.execute("CREATE TABLE dropped (id int); INSERT INTO dropped VALUES (1)");
        assertThat(Star.database(original).backup(folder).copiedSegments()).isEqualTo(33);
        Star.loadShops(original);
        original.execute(
                "DROP TABLE dropped; CREATE SCHEMA report; CREATE VIEW report.cities AS SELECT city FROM shop");
        original.execute(
                "CREATE USER ann PASSWORD 'hers'; GRANT USAGE ON SCHEMA report TO ann; GRANT SELECT ON report.cities"
                        + " TO ann");
        original.nodes().stopWorker(1);
        assertThat(Star.database(original).backup(folder).copiedSegments()).isEqualTo(1);
        assertThat(MoreFiles.listFiles(folder.resolve("parts"))).hasSize(2);

        Database database = Star.database(replacement);
        assertThatThrownBy(() -> database.backup(folder)).hasMessageContaining("another cluster");
        assertThat(database.restore(folder).rows()).isEqualTo(Star.SALES + 2);
        assertThatThrownBy(() -> database.restore(folder)).hasMessageContaining("has tables");
        Star.assertOnOwnersOnly(database, 1);
        replacement.restart();
        replacement.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
        replacement.assertQuery("SELECT * FROM report.cities ORDER BY 1").containsExactly("Lima", "Oslo");
        replacement.assertFails("2BP01", "DROP TABLE shop");
        try (Connection ann = replacement.endpoint().as("ann", "hers").connect()) {
            assertThat(QueryResult.of(ann, "SELECT count(*) FROM report.cities").lines())
                    .containsExactly("2");
            assertThatThrownBy(() -> QueryResult.of(ann, "SELECT * FROM shop"))
                    .hasMessageContaining("permission denied");
        }
    }

    @Test
    void aRestoreThatFailsAtItsUsersAndSettingsLeavesNoTableAndCanBeRepeated() {
        Star.load(original);
        // Each of the two settings fits in a commit, but not both.
        String large = "x".repeat(600_000);
        Star.database(original).setSetting("search_path", large);
        Star.database(original).backup(folder);
        Database database = Star.database(replacement);
        database.setSetting("application_name", large);

        assertThatThrownBy(() -> database.restore(folder)).hasMessageContaining("too much of the catalog");
        assertThat(database.tables()).isEmpty();
        database.setSetting("application_name", null);
        database.setSetting("search_path", "public");
        database.restore(folder);
        replacement.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
    }

    @Test
    void aFolderWithPartsOfItsOwnIsLeftAlone() throws IOException {
        Path own =
                Files.writeString(Files.createDirectory(folder.resolve("parts")).resolve("2024.csv"), "1,bolt");

        assertThatThrownBy(() -> Star.database(original).backup(folder))
                .hasMessageContaining("neither empty nor a backup");
        assertThat(own).hasContent("1,bolt");
    }

    @Test
    void aDamagedFileStopsARestoreAndIsMendedByTheNextBackup() throws IOException {
        Star.load(original);
        Database database = Star.database(original);
        database.backup(folder);
        Path segment = folder.resolve(
                "parts/" + Star.table(database, "sale").parts().getFirst().id() + "/31-0");
        byte[] bytes = Files.readAllBytes(segment);
        assertThat(bytes).startsWith("MBK1".getBytes(US_ASCII));
        bytes[bytes.length / 2] ^= 1;
        Files.write(segment, bytes);

        assertThatThrownBy(() -> Star.database(replacement).restore(folder)).hasMessageContaining("31-0\" is damaged");
        replacement.assertFails("42P01", "SELECT * FROM shop");
        assertThat(database.backup(folder).copiedSegments()).isEqualTo(1);
        Star.database(replacement).restore(folder);
        replacement.assertQuery(Star.QUERY).isEqualTo(Star.ANSWER);
        assertThatThrownBy(() -> database.backup(segment.getParent()))
                .hasMessageContaining("neither empty nor a backup");
    }
}
