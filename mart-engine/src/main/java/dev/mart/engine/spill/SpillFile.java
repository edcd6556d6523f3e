package dev.mart.engine.spill;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.AbstractIterator;
import com.google.common.io.MoreFiles;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.vector.Batch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// A temporary file of batches, which any number of threads may append to and read. It is made by the first append
/// and deleted by [#close]. Each batch is written as its length, its CRC32C, and its bytes from [BatchCodec].
public final class SpillFile implements Iterable<Batch>, AutoCloseable {
    private static final int HEAD_BYTES = 2 * Integer.BYTES;

    private final Path path;
    private final LongConsumer bytesWritten;
    private @Nullable FileChannel channel;
    private boolean closed;
    private long bytes;
    private long rows;

    /// `bytesWritten` is told the size of each append.
    public SpillFile(Path folder, LongConsumer bytesWritten) {
        this.path =
                folder.resolve(new UUID(
                                ThreadLocalRandom.current().nextLong(),
                                ThreadLocalRandom.current().nextLong()) + ".spill");
        this.bytesWritten = bytesWritten;
    }

    /// Fails with 53100 if the disk is full, and with 58030 for any other fault of it.
    public void append(Batch batch) {
        if (batch.size() > 0) {
            byte[] encoded = BatchCodec.encode(batch);
            ByteBuffer head =
                    ByteBuffer.allocate(HEAD_BYTES).putInt(encoded.length).putInt(checksum(encoded));
            write(head.flip(), ByteBuffer.wrap(encoded), batch.size());
            bytesWritten.accept(HEAD_BYTES + encoded.length);
        }
    }

    /// The file's length, which is also the position of the next batch.
    public synchronized long bytes() {
        return bytes;
    }

    public synchronized long rows() {
        return rows;
    }

    /// The batches appended so far, in order.
    @Override
    public Iterator<Batch> iterator() {
        return read(0, bytes());
    }

    /// The batches appended while [#bytes] went from `from` to `to`.
    public Iterator<Batch> read(long from, long to) {
        return new AbstractIterator<>() {
            private long position = from;

            @Override
            protected @Nullable Batch computeNext() {
                if (position == to) {
                    return endOfData();
                }
                ByteBuffer head = ByteBuffer.wrap(readFully(position, HEAD_BYTES));
                int length = head.getInt();
                if (length < 0 || length > to - position - HEAD_BYTES) {
                    throw damaged();
                }
                byte[] body = readFully(position + HEAD_BYTES, length);
                if (head.getInt() != checksum(body)) {
                    throw damaged();
                }
                position += HEAD_BYTES + length;
                return BatchCodec.decode(body);
            }
        };
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (channel != null) {
            try (FileChannel _ = channel) {
                channel = null;
                Files.deleteIfExists(path);
            } catch (IOException e) {
                throw failed("remove", e);
            }
        }
    }

    private synchronized void write(ByteBuffer head, ByteBuffer body, int rowCount) {
        try {
            FileChannel file = channel();
            ByteBuffer[] both = {head, body};
            while (body.hasRemaining()) {
                bytes += file.write(both);
            }
            rows += rowCount;
        } catch (IOException e) {
            throw failed("write to", e);
        }
    }

    private byte[] readFully(long position, int length) {
        byte[] read = new byte[length];
        ByteBuffer buffer = ByteBuffer.wrap(read);
        try {
            FileChannel file = channel();
            while (buffer.hasRemaining()) {
                if (file.read(buffer, position + buffer.position()) < 0) {
                    throw damaged();
                }
            }
        } catch (IOException e) {
            throw failed("read from", e);
        }
        return read;
    }

    private synchronized FileChannel channel() throws IOException {
        checkState(!closed, "the spill file is closed");
        if (channel == null) {
            MoreFiles.createParentDirectories(path);
            channel = FileChannel.open(
                    path, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
        }
        return channel;
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    private SqlError damaged() {
        return SqlError.of(SqlState.DATA_CORRUPTED, "temporary file \"%s\" is damaged", path);
    }

    private SqlError failed(String action, IOException cause) {
        // Java gives no error number, only the system's text for it.
        String reason = Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
        boolean full = reason.contains("No space left") || reason.contains("quota exceeded");
        return SqlError.of(
                        full ? SqlState.DISK_FULL : SqlState.IO_ERROR,
                        "could not %s temporary file \"%s\": %s",
                        action,
                        path,
                        reason)
                .hint("A query that outgrows its memory needs free space in the node's data folder.")
                .causedBy(cause);
    }
}
