package dev.mart.node.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// Keeps other servers out of a data folder. The system lets go of it when the process ends, however that happens.
public final class FolderLock implements AutoCloseable {
    /// Closing any channel to a file drops the process's lock on it, so a locked file must not be opened again.
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private FolderLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /// Makes `folder` if need be, and locks it or fails with 55006.
    public static FolderLock acquire(Path folder) {
        try {
            Path file = Files.createDirectories(folder).toRealPath().resolve("node.lock");
            synchronized (HELD) {
                if (!HELD.contains(file)) {
                    FileChannel channel = FileChannel.open(file, CREATE, WRITE);
                    if (channel.tryLock() != null) {
                        HELD.add(file);
                        return new FolderLock(file, channel);
                    }
                    channel.close();
                }
            }
        } catch (IOException e) {
            throw SqlError.of(SqlState.IO_ERROR, "could not open data folder \"%s\": %s", folder, e)
                    .causedBy(e);
        }
        throw SqlError.of(SqlState.OBJECT_IN_USE, "data folder \"%s\" is in use by another server", folder);
    }

    @Override
    public void close() {
        synchronized (HELD) {
            try {
                if (channel.isOpen()) {
                    HELD.remove(file);
                    channel.close();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
