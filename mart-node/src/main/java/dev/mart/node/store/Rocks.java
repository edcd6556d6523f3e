package dev.mart.node.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/// An open RocksDB and its settings.
final class Rocks implements AutoCloseable {
    /// RocksDB's memory is outside the heap: this much for unflushed writes, and as much again for its own cache.
    private static final long BUFFER_BYTES = 16 << 20;
    private static final int MAX_OPEN_FILES = 2048;
    private static final long MAX_LOG_BYTES = 4 << 20;

    /// Opening writes out what is in the log.
    static final long BYTES_TO_OPEN = 4 * BUFFER_BYTES;

    final RocksDB db;
    final ColumnFamilyHandle headers;
    /// The blocks of small segments.
    final ColumnFamilyHandle blocks;
    /// The blocks of large segments, one ingested file for each segment. Never compacted.
    final ColumnFamilyHandle bulk;
    final Options bulkFileOptions;
    final IngestExternalFileOptions moveIn;

    private final WriteOptions synced;
    private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();
    private volatile @Nullable RocksDBException failedWrite;

    Rocks(DataFolder folder) throws RocksDBException, IOException {
        try {
            loadLibrary(folder.scratch());
            DBOptions options = own(new DBOptions())
                    .setCreateIfMissing(true)
                    .setCreateMissingColumnFamilies(true)
                    .setDbWriteBufferSize(BUFFER_BYTES)
                    .setMaxTotalWalSize(4 * BUFFER_BYTES)
                    .setMaxOpenFiles(MAX_OPEN_FILES)
                    .setAllowFAllocate(false)
                    .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                    .setKeepLogFileNum(2)
                    .setMaxLogFileSize(MAX_LOG_BYTES)
                    // One damaged file must not stop the node: its segments are repaired from other replicas.
                    .setParanoidChecks(false)
                    .setWalRecoveryMode(WALRecoveryMode.SkipAnyCorruptedRecords)
                    // Only a synced write then reaches the log, so a test can tell from the files that a write was
                    // synced.
                    .setManualWalFlush(true);
            var table = new BlockBasedTableConfig().setBlockCache(own(new LRUCache(BUFFER_BYTES, 2)));
            ColumnFamilyOptions small = familyOptions(table);
            // The node caches these blocks itself, and ingesting their files would fill a cache for nothing.
            ColumnFamilyOptions large = familyOptions(new BlockBasedTableConfig().setNoBlockCache(true))
                    .setDisableAutoCompactions(true);
            List<ColumnFamilyHandle> families = new ArrayList<>();
            db = own(RocksDB.open(
                    options,
                    folder.resolve("segments").toString(),
                    List.of(
                            new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, small),
                            new ColumnFamilyDescriptor("blocks".getBytes(UTF_8), small),
                            new ColumnFamilyDescriptor("bulk".getBytes(UTF_8), large)),
                    families));
            headers = own(families.get(0));
            blocks = own(families.get(1));
            bulk = own(families.get(2));
            bulkFileOptions = own(new Options(options, large));
            synced = own(new WriteOptions()).setSync(true);
            moveIn = own(new IngestExternalFileOptions()).setMoveFiles(true);
            folder.sync();
        } catch (RocksDBException | IOException e) {
            close();
            throw e;
        }
    }

    /// Writes and syncs `batch`. A failure can leave half a record in the log, and RocksDB would go on to
    /// acknowledge writes after it that the next start cannot read. So once one has failed, all do.
    synchronized void commit(WriteBatch batch) throws RocksDBException {
        RocksDBException earlier = failedWrite;
        if (earlier != null) {
            throw earlier;
        }
        try {
            db.write(synced, batch);
        } catch (RocksDBException e) {
            failedWrite = e;
            throw e;
        }
    }

    boolean hasFailedWrite() {
        return failedWrite != null;
    }

    /// Blocks are encoded already, so compressing them would cost time for little.
    private ColumnFamilyOptions familyOptions(BlockBasedTableConfig table) {
        return own(new ColumnFamilyOptions())
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setWriteBufferSize(BUFFER_BYTES)
                .setTableFormatConfig(table)
                // A damaged file cannot be compacted, and waiting for that would stop writes for good.
                .setLevel0SlowdownWritesTrigger(Integer.MAX_VALUE / 2)
                .setLevel0StopWritesTrigger(Integer.MAX_VALUE / 2)
                .setSoftPendingCompactionBytesLimit(0)
                .setHardPendingCompactionBytesLimit(0);
    }

    private <T extends AbstractNativeReference> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    /// Left to itself, RocksDB unpacks its library under a new name in the system's temporary folder, where each
    /// killed process would leave a copy.
    private static synchronized void loadLibrary(Path scratch) throws IOException {
        Path unpacked = Files.createTempDirectory(scratch, "native");
        NativeLibraryLoader.getInstance().loadLibrary(unpacked.toString());
        RocksDB.loadLibrary();
        MoreFiles.deleteRecursively(unpacked, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    @Override
    public void close() {
        owned.forEach(AbstractNativeReference::close);
    }
}
