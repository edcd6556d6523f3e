package dev.mart.node.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.node.TestSegments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SegmentStoreTest {
    private final Path root;

    @AutoClose
    private final DataFolder folder;

    private SegmentStore store;
    private final SegmentData small = TestSegments.of(TestSegments.SMALL);
    private final SegmentData large = TestSegments.of(TestSegments.LARGE);

    SegmentStoreTest(@TempDir Path root) {
        this.root = root;
        folder = new DataFolder(root.resolve("node"));
        store = new SegmentStore(folder, 0);
    }

    @AfterEach
    void closeStore() {
        store.close();
    }

    /// The store's log is written only when it is synced, so a copy of the files is what a power cut would leave.
    @Test
    void segmentsAreSyncedBeforeTheWriteReturns() throws IOException {
        store.write(List.of(small, large));

        Path copy = Files.createDirectories(root.resolve("copy/segments"));
        for (Path file : files("")) {
            Files.copy(file, copy.resolve(file.getFileName()));
        }

        try (DataFolder survivor = new DataFolder(root.resolve("copy"));
                SegmentStore recovered = new SegmentStore(survivor, 0)) {
            assertThat(recovered.list()).containsExactlyInAnyOrder(small.id(), large.id());
            assertHolds(recovered, small);
            assertHolds(recovered, large);
        }
    }

    @Test
    void aLargeSegmentIsOneFileWhichGoesWhenItIsDeleted() throws IOException {
        SegmentData neighbour =
                TestSegments.of(new SegmentId(large.id().part(), large.id().fragment(), 1), TestSegments.LARGE);
        store.write(List.of(small, large, neighbour));
        store.write(List.of(large));
        store.replace(large);
        assertThat(files(".sst")).hasSize(2);

        store.delete(List.of(small.id(), large.id()));

        assertThat(store.list()).containsExactly(neighbour.id());
        assertThat(files(".sst")).hasSize(1);
        assertHolds(store, neighbour);
        assertThat(assertThrows(SqlError.class, () -> store.block(small.id(), 1))
                        .state())
                .isEqualTo(SqlState.DATA_CORRUPTED);
    }

    @Test
    void aFileThatACrashLeftWithoutItsHeaderIsDroppedAtStart() {
        store.write(List.of(large));
        store.close();
        try (GuardedRocks database = new GuardedRocks(folder)) {
            database.change(rocks -> rocks.db.delete(rocks.headers, SegmentKeys.header(large.id())));
        }
        store = new SegmentStore(folder, 0);

        assertThat(store.storedBytes()).isLessThan(large.bytes());
    }

    @Test
    void damageToTheTablesOfSmallSegmentsStopsNeitherWritesNorListing() throws IOException {
        List<SegmentData> many = IntStream.range(0, 500)
                .mapToObj(_ -> TestSegments.of(TestSegments.SMALL))
                .toList();
        store.write(many);
        reopen();
        for (Path file : files(".sst")) {
            byte[] bytes = Files.readAllBytes(file);
            bytes[60] ^= 1; // In the first value.
            Files.write(file, bytes);
        }
        // Each start makes another table, and the fourth sets off a compaction that fails.
        for (int start = 0; start < 5; start++) {
            reopen();
            store.write(List.of(
                    TestSegments.of(new SegmentId(new UUID(start, 0), 0, 0), TestSegments.SMALL),
                    TestSegments.of(new SegmentId(new UUID(~start, 0), 0, 0), TestSegments.SMALL)));
        }
        assertThat(store.list()).hasSize(510);

        List<SegmentData> unreadable =
                many.stream().filter(segment -> !store.contains(segment.id())).toList();
        assertThat(unreadable).isNotEmpty();
        store.write(unreadable);
        unreadable.forEach(segment -> assertHolds(store, segment));
    }

    @Test
    void aFullDiskRefusesWritesButNotReadsOrDeletes() {
        store.write(List.of(small));
        store.close();
        store = new SegmentStore(folder, Long.MAX_VALUE);

        assertThat(assertThrows(SqlError.class, () -> store.write(List.of(large)))
                        .state())
                .isEqualTo(SqlState.DISK_FULL);
        assertHolds(store, small);
        store.delete(List.of(small.id()));
        assertThat(store.list()).isEmpty();
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void writesAfterOneThatTheDiskCutShortSurviveARestart() {
        SegmentData refused = TestSegments.of(10_000);
        List<SegmentData> later = List.of(TestSegments.of(1_000), TestSegments.of(10_000), large);
        store.write(List.of(small));
        try (var _ = new FileSizeLimit(50_000)) {
            assertThrows(SqlError.class, () -> store.write(List.of(refused)));
        }
        later.forEach(segment -> store.write(List.of(segment)));
        reopen();

        assertHolds(store, small);
        later.forEach(segment -> assertHolds(store, segment));
        assertThat(store.contains(refused.id())).isFalse();
    }

    @Test
    void aClosedStoreRefusesInsteadOfCrashing() {
        store.close();
        assertThat(assertThrows(SqlError.class, store::list)).hasMessageContaining("shutting down");
    }

    @Test
    void theNativeLibraryLeavesNoFile() throws IOException {
        try (Stream<Path> scratch = Files.list(folder.scratch())) {
            assertThat(scratch).containsExactly(folder.spill());
        }
        Path maps = Path.of("/proc/self/maps");
        assumeTrue(Files.exists(maps), "only Linux lists a process's libraries this way");
        assertThat(Files.readAllLines(maps))
                .filteredOn(line -> line.contains("librocksdbjni"))
                .isNotEmpty()
                .allMatch(line -> line.endsWith("(deleted)"));
    }

    @Test
    void theKeyLayoutIsPinned() {
        SegmentId id = new SegmentId(UUID.fromString("00112233-4455-6677-8899-aabbccddeeff"), 31, 258);

        assertThat(SegmentKeys.header(id))
                .asHexString()
                .isEqualToIgnoringCase("00112233445566778899aabbccddeeff" + "0000001f" + "00000102");
        assertThat(SegmentKeys.block(id, 7))
                .startsWith(SegmentKeys.header(id))
                .endsWith(0, 0, 0, 7)
                .hasSize(28);
        assertThat(SegmentKeys.segmentOf(SegmentKeys.block(id, 7))).isEqualTo(id);
    }

    private void reopen() {
        store.close();
        store = new SegmentStore(folder, 0);
    }

    private List<Path> files(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("segments"))) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    private static void assertHolds(SegmentStore store, SegmentData segment) {
        assertThat(store.header(segment.id())).isEqualTo(segment.header());
        for (int column = 0; column < segment.blocks().size(); column++) {
            assertThat(store.block(segment.id(), column))
                    .isEqualTo(segment.blocks().get(column));
        }
    }
}
