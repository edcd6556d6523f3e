package dev.mart.engine.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import dev.mart.common.error.SqlState;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.vector.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillFileTest {
    private final Batch batch = new RandomBatches(new Random(1)).batch(RandomBatches.TYPES, 50);
    private final AtomicLong counted = new AtomicLong();

    @Test
    void readsBackAnyPartAnyNumberOfTimesAndLeavesNothing(@TempDir Path folder) {
        try (SpillFile file = new SpillFile(folder, counted::addAndGet)) {
            file.append(batch);
            long second = file.bytes();
            file.append(batch.slice(3, 5));

            assertThat(file)
                    .extracting(RandomBatches::rows)
                    .containsExactly(
                            RandomBatches.rows(batch), RandomBatches.rows(batch).subList(3, 5));
            assertThat(file.read(second, file.bytes()))
                    .toIterable()
                    .extracting(Batch::size)
                    .containsExactly(2);
            assertThat(file.rows()).isEqualTo(52);
            assertThat(counted).hasValue(file.bytes());
            assertThat(folder).isNotEmptyDirectory();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void refusesDamagedBytes(@TempDir Path folder) throws IOException {
        try (SpillFile file = new SpillFile(folder, counted::addAndGet)) {
            file.append(batch);
            Path path = MoreFiles.listFiles(folder).getFirst();
            byte[] bytes = Files.readAllBytes(path);
            bytes[bytes.length / 2] ^= 1;
            Files.write(path, bytes);

            assertThatThrownBy(() -> file.iterator().next())
                    .hasFieldOrPropertyWithValue("state", SqlState.DATA_CORRUPTED);
        }
    }

    @Test
    void reportsAFolderThatCannotBeWritten(@TempDir Path folder) throws IOException {
        try (SpillFile file = new SpillFile(Files.createFile(folder.resolve("file")), counted::addAndGet)) {
            assertThatThrownBy(() -> file.append(batch)).hasFieldOrPropertyWithValue("state", SqlState.IO_ERROR);
        }
    }
}
