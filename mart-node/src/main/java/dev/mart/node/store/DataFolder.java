package dev.mart.node.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Properties;
import java.util.UUID;

/// A node's locked data folder: who the node is, and where its files go.
public final class DataFolder implements AutoCloseable {
    /// The layout of the folder and of the keys in its store.
    static final int FORMAT = 1;
    private static final String IDENTITY_FILE = "node.properties";

    private final Path root;
    private final FolderLock lock;
    private final UUID id;

    /// Makes the folder and the node's id if need be, and removes what an earlier process left in [#scratch].
    public DataFolder(Path root) {
        this.root = root;
        lock = FolderLock.acquire(root);
        try {
            id = Files.exists(root.resolve(IDENTITY_FILE)) ? readIdentity() : createIdentity();
            MoreFiles.deleteDirectoryContents(Files.createDirectories(scratch()), RecursiveDeleteOption.ALLOW_INSECURE);
            Files.createDirectories(spill());
        } catch (IOException e) {
            lock.close();
            throw failed(e);
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    public UUID id() {
        return id;
    }

    /// Where queries put what does not fit in memory.
    public Path spill() {
        return scratch().resolve("spill");
    }

    public long freeBytes() {
        return root.toFile().getUsableSpace();
    }

    /// Files that no later process needs.
    Path scratch() {
        return root.resolve("tmp");
    }

    Path resolve(String name) {
        return root.resolve(name);
    }

    /// Writes a new file so that after any crash it is either whole or absent.
    void create(String name, byte[] content) throws IOException {
        Path draft = root.resolve(name + ".new");
        Files.write(
                draft,
                content,
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.SYNC);
        Files.move(draft, root.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        sync();
    }

    /// Makes the names in the folder durable.
    void sync() throws IOException {
        try (FileChannel folder = FileChannel.open(root, StandardOpenOption.READ)) {
            folder.force(true);
        }
    }

    SqlError failed(IOException cause) {
        return SqlError.of(SqlState.IO_ERROR, "could not use data folder \"%s\": %s", root, cause)
                .causedBy(cause);
    }

    SqlError damaged(String name) {
        return SqlError.of(SqlState.DATA_CORRUPTED, "file \"%s\" is damaged", root.resolve(name));
    }

    private UUID createIdentity() throws IOException {
        UUID created = UUID.randomUUID();
        create(IDENTITY_FILE, ("format=" + FORMAT + "\nid=" + created + "\n").getBytes(UTF_8));
        return created;
    }

    private UUID readIdentity() throws IOException {
        try (InputStream in = Files.newInputStream(root.resolve(IDENTITY_FILE))) {
            Properties identity = new Properties();
            identity.load(in);
            int format = Integer.parseInt(identity.getProperty("format", ""));
            if (format != FORMAT) {
                throw SqlError.of(
                                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                                "data folder \"%s\" has format %d, but this version of Mart reads format %d",
                                root,
                                format,
                                FORMAT)
                        .hint("Run the version of Mart that last used the folder.");
            }
            return UUID.fromString(identity.getProperty("id", ""));
        } catch (IllegalArgumentException e) {
            throw damaged(IDENTITY_FILE).causedBy(e);
        }
    }

    @Override
    public String toString() {
        return root.toString();
    }

    @Override
    public void close() {
        lock.close();
    }
}
