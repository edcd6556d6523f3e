package dev.mart.cli.imports;

import static dev.mart.cli.imports.Runs.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.cli.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class FolderImportTest {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.ofWorkers(1);

    private Path folder;
    private String name;

    @BeforeEach
    void makeFolder() throws IOException {
        folder = Files.createTempDirectory(cluster.importFolder(), "files");
        name = folder.getFileName().toString();
        cluster.execute("CREATE TABLE sale (id int, amount numeric(6, 2))");
    }

    @AfterEach
    void dropImports() {
        Runs.dropAll(cluster);
    }

    @Test
    void eachFileIsLoadedOnceUnderWhateverName() throws IOException {
        cluster.execute("CREATE IMPORT i INTO sale (files '%s/**.csv', delimiter ';')".formatted(name));
        write("a.csv", "ID;Amount\n1;1,50\n");
        write("2025/b.csv", "amount;id\n2,25;2\n");
        write("2025/copy-of-a.csv", "ID;Amount\n1;1,50\n");
        write(".unfinished.csv", "id;amount\n8;8\n");
        write("other.txt", "id;amount\n9;9\n");
        assertThat(run(cluster, "i")).isEqualTo(2);
        Files.move(folder.resolve("a.csv"), folder.resolve("renamed.csv"));
        write("c.csv", "id;amount\n3;3\n");
        assertThat(run(cluster, "i")).isOne();
        cluster.assertQuery("SELECT * FROM sale ORDER BY id").containsExactly("1|1.50", "2|2.25", "3|3.00");
        cluster.execute("TRUNCATE sale");
        assertThat(run(cluster, "i")).isEqualTo(3);
    }

    @Test
    void aBadFileIsNamedAndHoldsBackTheOthers() throws IOException {
        cluster.execute("CREATE IMPORT i INTO sale (files '%s/*')".formatted(name));
        write("a.csv", "id,amount\n1,1\n");
        write("b.csv", "id,amount\n2,2\nthree,3\n");
        assertThat(cluster.assertFails("22P02", "RUN IMPORT i").getMessage()).contains("b.csv");
        cluster.assertQuery("SELECT * FROM sale").isEmpty();
        write("b.csv", "id,amount\n2,2\n3,3\n");
        assertThat(run(cluster, "i")).isEqualTo(3);
    }

    @Test
    void laterFilesWinAnUpsert() throws IOException {
        cluster.execute("CREATE IMPORT i INTO sale (files '%s/*', mode upsert, key id)".formatted(name));
        write("2.jsonl", "{\"id\": 1, \"amount\": 20}\n");
        write("1.csv", "id,amount\n1,10\n2,10\n");
        cluster.execute("RUN IMPORT i");
        cluster.assertQuery("SELECT * FROM sale ORDER BY id").containsExactly("1|20.00", "2|10.00");
    }

    @Test
    void aReplacementNeedsAFile() throws IOException {
        cluster.execute("INSERT INTO sale VALUES (9, 9)");
        cluster.execute("CREATE IMPORT i INTO sale (files '%s/*', mode replace)".formatted(name));
        cluster.assertFails("58030", "RUN IMPORT i");
        cluster.assertQuery("SELECT id FROM sale").containsExactly("9");
        write("a.csv", "id,amount\n1,1\n");
        write("b.csv", "id,amount\n2,2\n");
        assertThat(run(cluster, "i")).isEqualTo(2);
        assertThat(run(cluster, "i")).isEqualTo(2);
        cluster.assertQuery("SELECT id FROM sale ORDER BY id").containsExactly("1", "2");
    }

    @Test
    void linksAreNotFollowed(@TempDir Path outside) throws IOException {
        Path file = Files.writeString(outside.resolve("a.csv"), "id,amount\n1,1\n");
        Files.createSymbolicLink(folder.resolve("file.csv"), file);
        Files.createSymbolicLink(folder.resolve("folder"), outside);
        cluster.execute("CREATE IMPORT i INTO sale (files '%s/**')".formatted(name));
        assertThat(run(cluster, "i")).isZero();
        cluster.execute("ALTER IMPORT i SET (files '%s/folder/a.csv')".formatted(name));
        cluster.assertFails("42501", "RUN IMPORT i");
    }

    @Test
    void aFileThatGrowsDuringItsLoadIsNotLoadedInPart() throws IOException {
        cluster.execute("CREATE IMPORT i INTO sale (files '%s/*')".formatted(name));
        Path file = write("a.csv", "id,amount\n1,1\n");
        Runs.onStep(cluster, step -> {
            if (step.startsWith("COPY")) {
                assertThatCode(() -> Files.writeString(file, "2,2\n", StandardOpenOption.APPEND))
                        .doesNotThrowAnyException();
            }
        });
        cluster.assertFails("55006", "RUN IMPORT i");
        Runs.onStep(cluster, _ -> {});
        assertThat(run(cluster, "i")).isEqualTo(2);
    }

    @Test
    void aScheduledRunLeavesFilesThatWereJustWritten() throws IOException {
        Files.setLastModifiedTime(
                write("old.csv", "id,amount\n1,1\n"),
                FileTime.from(Instant.now().minusSeconds(3600)));
        Files.setLastModifiedTime(
                write("new.csv", "id,amount\n2,2\n"),
                FileTime.from(Instant.now().plusSeconds(25)));
        cluster.execute("CREATE IMPORT i INTO sale (files '%s/*', schedule '* * * * * *')".formatted(name));
        Runs.until(() -> Runs.history(cluster, "i").contains("schedule|succeeded"));
        cluster.assertQuery("SELECT id FROM sale").containsExactly("1");
    }

    @CanIgnoreReturnValue
    private Path write(String file, String text) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        return Files.writeString(folder.resolve(file), text);
    }
}
