package dev.mart.node.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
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
import org.rocksdb.Status;
import org.rocksdb.WriteOptions;

/// An open RocksDB and its settings. It keeps callers out once closed, since a use after that would crash the JVM.
final class Rocks implements AutoCloseable {
    /// RocksDB's memory is outside the heap: this much for unflushed writes, and as much again for its own cache.
    private static final long BUFFER_BYTES = 16 << 20;
    private static final int MAX_OPEN_FILES = 2048;

    interface Action<T extends @Nullable Object> {
        T run(RocksDB db) throws RocksDBException, IOException;
    }

    final ColumnFamilyHandle headers;
    /// The blocks of small segments.
    final ColumnFamilyHandle blocks;
    /// The blocks of large segments, one ingested file for each segment. Never compacted.
    final ColumnFamilyHandle bulk;
    final Options bulkFileOptions;
    final WriteOptions synced;
    final IngestExternalFileOptions moveIn;

    private final DataFolder folder;
    private final RocksDB db;
    private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();

    Rocks(DataFolder folder) {
        this.folder = folder;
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
                    // One damaged file must not stop the node: its segments are repaired from other replicas.
                    .setParanoidChecks(false)
                    // Only a synced write then reaches the log, so a test can tell from the files that a write was
                    // synced.
                    .setManualWalFlush(true);
            var table = new BlockBasedTableConfig().setBlockCache(own(new LRUCache(BUFFER_BYTES, 2)));
            ColumnFamilyOptions small = familyOptions(table);
            ColumnFamilyOptions large = familyOptions(table).setDisableAutoCompactions(true);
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
            owned.forEach(AbstractNativeReference::close);
            throw failed(e);
        }
    }

    <T extends @Nullable Object> T use(Action<T> action) {
        inUse.readLock().lock();
        try {
            if (owned.isEmpty()) {
                throw SqlError.of(SqlState.CONNECTION_FAILURE, "node %s is shutting down", folder.id());
            }
            return action.run(db);
        } catch (RocksDBException | IOException e) {
            throw failed(e);
        } finally {
            inUse.readLock().unlock();
        }
    }

    /// Blocks are encoded already, so compressing them would cost time for little.
    private ColumnFamilyOptions familyOptions(BlockBasedTableConfig table) {
        return own(new ColumnFamilyOptions())
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setWriteBufferSize(BUFFER_BYTES)
                .setTableFormatConfig(table);
    }

    private <T extends AbstractNativeReference> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    private SqlError failed(Exception cause) {
        Status status = cause instanceof RocksDBException rocks ? rocks.getStatus() : null;
        SqlState state = SqlState.IO_ERROR;
        if (status != null && status.getCode() == Status.Code.Corruption) {
            state = SqlState.DATA_CORRUPTED;
        } else if (status != null && status.getSubCode() == Status.SubCode.NoSpace) {
            state = SqlState.DISK_FULL;
        }
        return SqlError.of(state, "the segment store in \"%s\" failed: %s", folder, cause.getMessage())
                .causedBy(cause);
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
        inUse.writeLock().lock();
        try {
            owned.forEach(AbstractNativeReference::close);
            owned.clear();
        } finally {
            inUse.writeLock().unlock();
        }
    }
}
