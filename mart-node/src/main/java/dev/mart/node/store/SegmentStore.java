package dev.mart.node.store;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Striped;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.EnvOptions;
import org.rocksdb.LiveFileMetaData;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.SstFileWriter;
import org.rocksdb.WriteBatch;

/// A node's segments on disk. A segment is there exactly when its header is, so headers are written last and
/// deleted first. Any thread may call; damage that RocksDB notices is XX001.
public final class SegmentStore implements AutoCloseable {
    /// A segment this large gets a file of its own, which is written once and dropped whole.
    static final int BULK_BYTES = 256 << 10;

    /// What can be told from looking a segment's header up.
    public enum State {
        PRESENT,
        ABSENT,
        UNREADABLE
    }

    private final DataFolder folder;
    private final long reservedBytes;
    private final GuardedRocks database;
    /// Held by whoever adds or removes a segment, so that two copies of it cannot cross.
    private final Striped<Lock> changing = Striped.lazyWeakLock(1 << 16);

    /// Writes are refused if they would leave less than `reservedBytes` free, which RocksDB needs to keep working.
    public SegmentStore(DataFolder folder, long reservedBytes) {
        this.folder = folder;
        this.reservedBytes = reservedBytes;
        database = new GuardedRocks(folder);
        try {
            dropUnfinishedFiles();
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    /// Returns once the segments are synced. Those already here are left as they are.
    public void write(List<SegmentData> segments) {
        checkSpace(segments.stream().mapToLong(SegmentData::bytes).sum());
        Locks.holding(
                changing.bulkGet(Lists.transform(segments, SegmentData::id)),
                () -> put(segments.stream()
                        .filter(segment -> !contains(segment.id()))
                        .toList()));
    }

    /// Puts a sound copy in place of a damaged one.
    public void replace(SegmentData segment) {
        checkSpace(segment.bytes());
        Locks.holding(List.of(changing.get(segment.id())), () -> put(List.of(segment)));
    }

    /// A segment whose header cannot be read counts as missing, so that it is fetched again.
    public boolean contains(SegmentId id) {
        return stateOf(id) == State.PRESENT;
    }

    public State stateOf(SegmentId id) {
        try {
            return header(id) == null ? State.ABSENT : State.PRESENT;
        } catch (SqlError e) {
            if (e.state() != SqlState.DATA_CORRUPTED && e.state() != SqlState.IO_ERROR) {
                throw e;
            }
            return State.UNREADABLE;
        }
    }

    public byte @Nullable [] header(SegmentId id) {
        return database.<byte @Nullable []>read(rocks -> rocks.db.get(rocks.headers, SegmentKeys.header(id)));
    }

    /// Fails with XX001 if the block is not there.
    public byte[] block(SegmentId id, int column) {
        byte[] key = SegmentKeys.block(id, column);
        return database.read(rocks -> {
            byte[] block = rocks.db.get(rocks.bulk, key);
            block = block != null ? block : rocks.db.get(rocks.blocks, key);
            if (block == null) {
                throw SqlError.of(SqlState.DATA_CORRUPTED, "segment %s has lost its block %d", id, column);
            }
            return block;
        });
    }

    public List<SegmentId> list() {
        return database.read(rocks -> {
            List<SegmentId> ids = new ArrayList<>();
            // Damage must not hide the sound segments. A garbled id does no harm: nothing needs it, so it is deleted.
            try (ReadOptions unchecked =
                            new ReadOptions().setVerifyChecksums(false).setFillCache(false);
                    RocksIterator keys = rocks.db.newIterator(rocks.headers, unchecked)) {
                for (keys.seekToFirst(); keys.isValid(); keys.next()) {
                    byte[] key = keys.key();
                    if (SegmentKeys.isHeader(key)) {
                        ids.add(SegmentKeys.segmentOf(key));
                    }
                }
                keys.status();
            }
            return ids;
        });
    }

    public void delete(List<SegmentId> ids) {
        Locks.holding(
                changing.bulkGet(ids),
                () -> database.change(rocks -> {
                    try (WriteBatch batch = new WriteBatch();
                            RocksIterator keys = rocks.db.newIterator(rocks.blocks)) {
                        for (SegmentId id : ids) {
                            batch.delete(rocks.headers, SegmentKeys.header(id));
                            for (keys.seek(SegmentKeys.block(id, 0));
                                    keys.isValid()
                                            && SegmentKeys.segmentOf(keys.key()).equals(id);
                                    keys.next()) {
                                batch.delete(rocks.blocks, keys.key());
                            }
                        }
                        rocks.commit(batch);
                    }
                    dropFiles(rocks, ids);
                }));
    }

    /// The size of the store's tables, with the writes that have yet to reach one.
    public long storedBytes() {
        return database.read(rocks -> rocks.db.getAggregatedLongProperty("rocksdb.live-sst-files-size")
                + rocks.db.getAggregatedLongProperty("rocksdb.cur-size-all-mem-tables"));
    }

    private void put(List<SegmentData> segments) {
        if (segments.isEmpty()) {
            return;
        }
        database.change(rocks -> {
            ingest(rocks, segments.stream().filter(SegmentStore::isBulk).toList());
            try (WriteBatch batch = new WriteBatch()) {
                for (SegmentData segment : segments) {
                    for (int column = 0;
                            !isBulk(segment) && column < segment.blocks().size();
                            column++) {
                        batch.put(
                                rocks.blocks,
                                SegmentKeys.block(segment.id(), column),
                                segment.blocks().get(column));
                    }
                    batch.put(rocks.headers, SegmentKeys.header(segment.id()), segment.header());
                }
                rocks.commit(batch);
            }
        });
    }

    private static boolean isBulk(SegmentData segment) {
        return segment.bytes() >= BULK_BYTES;
    }

    private void ingest(Rocks rocks, List<SegmentData> segments) throws RocksDBException, IOException {
        if (segments.isEmpty()) {
            return;
        }
        List<Path> files = new ArrayList<>();
        try (EnvOptions env = new EnvOptions()) {
            for (SegmentData segment : segments) {
                files.add(folder.scratch().resolve(UUID.randomUUID() + ".sst"));
                try (SstFileWriter writer = new SstFileWriter(env, rocks.bulkFileOptions)) {
                    writer.open(files.getLast().toString());
                    for (int column = 0; column < segment.blocks().size(); column++) {
                        writer.put(
                                SegmentKeys.block(segment.id(), column),
                                segment.blocks().get(column));
                    }
                    writer.finish(); // Syncs the file.
                }
            }
            // With no earlier copy to overlap, each file goes to the last level, from where it can be dropped.
            dropFiles(rocks, Lists.transform(segments, SegmentData::id));
            rocks.db.ingestExternalFile(rocks.bulk, Lists.transform(files, Path::toString), rocks.moveIn);
        } finally {
            for (Path file : files) {
                Files.deleteIfExists(file);
            }
        }
    }

    private void dropFiles(Rocks rocks, List<SegmentId> ids) throws RocksDBException {
        List<byte[]> ranges = new ArrayList<>();
        for (SegmentId id : ids) {
            ranges.add(SegmentKeys.block(id, 0));
            ranges.add(SegmentKeys.afterBlocks(id));
        }
        if (!ranges.isEmpty()) {
            rocks.db.deleteFilesInRanges(rocks.bulk, ranges, true);
        }
    }

    /// Drops the files that a crash left without a header. One whose header is only unreadable stays.
    private void dropUnfinishedFiles() {
        database.change(rocks -> {
            List<SegmentId> unfinished = new ArrayList<>();
            for (LiveFileMetaData file : rocks.db.getLiveFilesMetaData()) {
                if (Arrays.equals(file.columnFamilyName(), rocks.bulk.getName())) {
                    SegmentId id = SegmentKeys.segmentOf(file.smallestKey());
                    if (stateOf(id) == State.ABSENT) {
                        unfinished.add(id);
                    }
                }
            }
            dropFiles(rocks, unfinished);
        });
    }

    private void checkSpace(long bytes) {
        long free = folder.freeBytes();
        if (free - bytes < reservedBytes) {
            throw SqlError.of(SqlState.DISK_FULL, "the disk of node %s is full", folder.id())
                    .detail("Folder \"%s\" has %d MB free, and %d MB must stay free."
                            .formatted(folder, free >> 20, reservedBytes >> 20))
                    .hint("Drop tables, enlarge the disk, or add a worker.");
        }
    }

    @Override
    public void close() {
        database.close();
    }
}
