package dev.mart.server.load;

import dev.hardwood.InputFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/// A file that is read range by range. The library's own would map it, and so keep all that was read resident.
final class ParquetBytes implements InputFile {
    private final Path path;
    private final long size;
    private final FileChannel channel;

    ParquetBytes(Path path) throws IOException {
        this.path = path;
        size = Files.size(path);
        channel = FileChannel.open(path);
    }

    @Override
    public void open() {}

    @Override
    public ByteBuffer readRange(long offset, int length) throws IOException {
        return read(offset, length, ByteBuffer.allocate(0));
    }

    /// The range, at the start of `spare` if that has room.
    ByteBuffer read(long offset, int length, ByteBuffer spare) throws IOException {
        if (offset < 0 || length < 0 || length > size - offset) {
            throw new EOFException("it refers to bytes beyond its end");
        }
        ByteBuffer range = length <= spare.capacity() ? spare.clear().limit(length) : ByteBuffer.allocate(length);
        while (range.hasRemaining()) {
            if (channel.read(range, offset + range.position()) < 0) {
                throw new EOFException("it became shorter while it was read");
            }
        }
        return range.flip();
    }

    @Override
    public long length() {
        return size;
    }

    @Override
    public String name() {
        return String.valueOf(path.getFileName());
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
